// PNG pictures, at 8 bits a channel: 0 to 255 in an integer array, and 0 to 1 in a float one.
#include "sim/data/element.h"
#include "sim/data/formats.h"

#include <inttypes.h>
#include <math.h>
#include <png.h>

enum { WHITE = 255 };

static double levels_per_unit(Type type) {
    return type_is_float(type) ? WHITE : 1;
}

static bool is_channel_count(uint64_t channels) {
    return channels == 1 || channels == 3 || channels == 4;
}

static png_uint_32 pixel_format(uint64_t channels) {
    return channels == 1 ? PNG_FORMAT_GRAY : channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA;
}

bool image_can_hold(const Array *array) {
    return array->rank == 2 || (array->rank == 3 && is_channel_count(array->size[2]));
}

static uint64_t channels_wanted(const DataRequest *request, const png_image *image) {
    if (request->array->rank == 2)
        return 1;
    if (request->known[2])
        return request->known[2];
    return image->format & PNG_FORMAT_FLAG_ALPHA ? 4 : PNG_IMAGE_PIXEL_CHANNELS(image->format);
}

static bool refuse_damage(const DataRequest *request, const png_image *image) {
    return data_refuse(request, 0, "this PNG file is damaged: %s", image->message);
}

static bool read_pixels(const DataRequest *request, png_image *image, Data *data) {
    const Array *array = request->array;
    uint64_t channels = channels_wanted(request, image);
    if ((array->rank != 2 && array->rank != 3) || !is_channel_count(channels))
        return data_refuse(request, 0,
                           "%s cannot hold a picture, which needs an array of [rows][columns], or "
                           "of that by 1, 3 or 4 channels",
                           array->name);
    if ((uint64_t)image->width * image->height > MAX_PIXELS) {
        diagnostics_add(request->diagnostics, DIAG_LIMIT, request->file, NOWHERE,
                        "a picture may have at most %d pixels, but this is %u by %u", MAX_PIXELS,
                        image->height, image->width);
        return false;
    }
    *data = (Data){.rank = array->rank, .size = {image->height, image->width, channels}};
    if (!data_allocate(request, data))
        return false;
    image->format = pixel_format(channels);
    image->flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // else 16-bit files would come out paler
    const png_color white = {WHITE, WHITE, WHITE};
    if (!png_image_finish_read(image, &white, data->elements, 0, NULL))
        return refuse_damage(request, image);
    // The bytes widen in place, so the last goes first.
    for (uint64_t i = data->size[0] * data->size[1] * channels;
         array->type != TYPE_U8 && i-- > 0;) {
        double value = ((uint8_t *)data->elements)[i] / levels_per_unit(array->type);
        if (!element_from_double(value, array->type,
                                 (char *)data->elements + i * type_bytes(array->type)))
            return data_refuse_element(request, data, i, value);
    }
    return true;
}

bool image_read(const DataRequest *request, const char *bytes, size_t length, Data *data) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool read = png_image_begin_read_from_memory(&image, bytes, length)
                    ? read_pixels(request, &image, data)
                    : refuse_damage(request, &image);
    png_image_free(&image);
    return read;
}

static uint8_t *to_levels(const DataRequest *request, const char *elements) {
    const Array *array = request->array;
    uint8_t *levels = g_malloc(array->elements);
    uint64_t clipped = 0;
    double scale = levels_per_unit(array->type);
    for (uint64_t i = 0; i < array->elements; i++) {
        double value;
        type_to_doubles(array->type, elements + i * type_bytes(array->type), 1, 1, &value);
        double level = round(value * scale);
        clipped += !(level >= 0 && level <= WHITE);
        levels[i] = (uint8_t)fmin(fmax(level, 0), WHITE);
    }
    if (clipped)
        data_note(request,
                  "a picture holds 0 to %g, so %" PRIu64 " of the %" PRIu64
                  " values of %s were clipped; .npy and .csv keep them",
                  WHITE / scale, clipped, array->elements, array->name);
    return levels;
}

bool image_write(const DataRequest *request, const void *elements, GString *out) {
    const Array *array = request->array;
    g_autofree uint8_t *levels = to_levels(request, elements);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .height = (png_uint_32)array->size[0],
                       .width = (png_uint_32)array->size[1],
                       .format = pixel_format(array->rank == 2 ? 1 : array->size[2])};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    size_t start = out->len;
    g_string_set_size(out, start + size);
    bool written = png_image_write_to_memory(&image, out->str + start, &size, 0, levels, 0, NULL);
    g_string_truncate(out, written ? start + size : start);
    return written || data_refuse(request, 0, "cannot make this picture: %s", image.message);
}
