// Chooses among the builds of the lane loops, by the vector instructions that the host has.
#pragma once

#include "sim/exec/lanes/lanes.h"

// Whether this host can run those vector instructions.
bool host_has_vectors(HostVectors vectors);
LaneHandlerFinder *lane_handlers_for(HostVectors vectors);
