#include "obj_shim.h"

// The library is compiled in, so that the program needs no further shared library.
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include <memory>

namespace {

// ParsedFile owns the memory that its obj_file points to.
struct ParsedFile : obj_file {
    tinyobj::ObjReader reader;
    std::vector<obj_corner> all_corners;
};

} // namespace

obj_file *obj_parse(const char *text, size_t length) try {
    auto file = std::make_unique<ParsedFile>();
    tinyobj::ObjReaderConfig config;
    config.triangulate = false;  // The library gets some concave faces wrong.
    config.vertex_color = false; // A file without colours then gets none, in place of white.
    if (!file->reader.ParseFromString(std::string(text, length), "", config)) {
        file->error = file->reader.Error().c_str();
        return file.release();
    }

    for (const auto &shape : file->reader.GetShapes()) {
        for (const auto &index : shape.mesh.indices) file->all_corners.push_back({index.vertex_index, index.normal_index});
    }
    file->corners = file->all_corners.data();
    file->corner_count = file->all_corners.size();

    const auto &attributes = file->reader.GetAttrib();
    file->positions = attributes.vertices.data();
    file->vertex_count = attributes.vertices.size() / 3;
    file->colors = attributes.colors.data();
    file->color_count = attributes.colors.size() / 3;
    file->normals = attributes.normals.data();
    file->normal_count = attributes.normals.size() / 3;
    return file.release();
} catch (const std::exception &) {
    return nullptr;
}

void obj_free(obj_file *file) { delete static_cast<ParsedFile *>(file); }
