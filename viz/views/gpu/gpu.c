// The GPU view: the chip, one of its SMs, and one of that SM's warps.
#include "viz/views/gpu/gpu.h"

#include "viz/views/view.h"

enum { CHIP_HEIGHT = 88, LARGE_CHIP_HEIGHT = 100, WARP_HEIGHT = 154, PANEL_GAP = 4 };

static void draw(Ui *ui, Box box) {
    static void (*const panels[])(Ui *, Box, const GpuScene *) = {
        [PANEL_CHIP] = gpu_draw_chip, [PANEL_SM] = gpu_draw_chart, [PANEL_WARP] = gpu_draw_warp};
    Panel enlarged = ui->session->enlarged;
    g_auto(GpuScene) scene = gpu_scene(session_side(ui->session));
    if (enlarged >= PANEL_CHIP && enlarged <= PANEL_WARP) {
        panels[enlarged](ui, box, &scene);
        return;
    }
    gpu_draw_chip(ui, box_cut_top(&box, scene.gpu->sms > 8 ? LARGE_CHIP_HEIGHT : CHIP_HEIGHT),
                  &scene);
    box_cut_top(&box, PANEL_GAP);
    double height = MIN(gpu_chart_height(&scene), box.height - WARP_HEIGHT - PANEL_GAP);
    gpu_draw_chart(ui, box_cut_top(&box, height), &scene);
    box_cut_top(&box, PANEL_GAP);
    gpu_draw_warp(ui, box, &scene);
}

static void write_caption(Ui *ui, GString *out) {
    g_auto(GpuScene) scene = gpu_scene(session_side(ui->session));
    gpu_write_caption(&scene, out);
}

static void move_to_warp(Ui *ui, int direction) {
    Side *side = session_side(ui->session);
    g_auto(GpuScene) scene = gpu_scene(side);
    int seats = (int)scene.seat_count,
        slot = scene.subject ? (int)seat_slot(&scene, scene.subject) : 0;
    for (int tried = 0; tried < seats; tried++) {
        slot = (slot + direction + seats) % seats;
        if (scene.seats[slot].state) {
            select_warp(side, scene.seats[slot].threads);
            return;
        }
    }
}

static void previous_warp(Ui *ui) {
    move_to_warp(ui, -1);
}

static void next_warp(Ui *ui) {
    move_to_warp(ui, 1);
}

static void move_to_lane(Ui *ui, int direction) {
    Side *side = session_side(ui->session);
    int lanes = (int)side->machine->gpu.warp_size, lane = side->focus.lane;
    side->focus.lane =
        (lane == NONE && direction < 0 ? lanes - 1 : lane + direction + lanes) % lanes;
}

static void previous_lane(Ui *ui) {
    move_to_lane(ui, -1);
}

static void next_lane(Ui *ui) {
    move_to_lane(ui, 1);
}

static void enlarge(Ui *ui) {
    Panel *panel = &ui->session->enlarged;
    *panel = *panel < PANEL_CHIP ? PANEL_CHIP : *panel < PANEL_WARP ? *panel + 1 : PANEL_ALL;
}

static void zoom_in(Ui *ui) {
    ((GpuState *)ui->state)->zoom--;
}

static void zoom_out(Ui *ui) {
    ((GpuState *)ui->state)->zoom++;
}

static const Key keys[] = {
    {",", "the previous SM", select_previous_unit},
    {".", "the next SM", select_next_unit},
    {"Up", "the previous warp", previous_warp},
    {"Down", "the next warp", next_warp},
    {"Shift+Up", "the previous lane", previous_lane},
    {"Shift+Down", "the next lane", next_lane},
    {"i", "fewer cycles in the chart", zoom_in},
    {"o", "more cycles in the chart", zoom_out},
    {"z", "enlarge the chip, the SM, the warp or none", enlarge},
    {0},
};

const View gpu_view = {
    .title = "GPU",
    .arch = ARCH_GPU,
    .draw = draw,
    .write_caption = write_caption,
    .keys = keys,
    .state_bytes = sizeof(GpuState),
};
