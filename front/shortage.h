// What happens when the host runs short. Arrays and threads are refused by name where they are
// allocated. For any other allocation GLib would abort; this ends with status 3 and a reply
// instead.
#pragma once

#include "front/reply.h"

// `tell` may run on any thread, and should need little memory. The process ends after it.
void shortage_on_memory(void (*tell)(void));

// The same with a reply that is made beforehand, for gpusim itself. Also makes a write beyond
// `ulimit -f` fail as one to a full disk does.
void shortage_install(bool json);

Reply shortage_reply(bool json);
