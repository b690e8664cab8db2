// The part of tinyobjloader that Go calls.
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// obj_corner has the indices from 0 of one corner of a face. A corner without a normal has -1.
typedef struct {
    int vertex, normal;
} obj_corner;

// obj_file is a parsed file. Its arrays have three floats for each vertex or normal, and live until obj_free.
typedef struct {
    const char *error; // NULL if all is well
    const float *positions, *colors, *normals;
    const obj_corner *corners; // those of all faces, in order
    size_t vertex_count, color_count, normal_count, corner_count;
} obj_file;

// obj_parse reads no other file. It returns NULL if there is not enough memory.
obj_file *obj_parse(const char *text, size_t length);
void obj_free(obj_file *file);

#ifdef __cplusplus
}
#endif
