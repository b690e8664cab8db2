// Tables of OpenCL's commands on memory objects, from which both layers generate their wrappers. Launches, acquires and
// releases are not here. Each command takes a queue, then the parameters in its row, and then a wait list.
#define BOX const size_t *origin, const size_t *region
#define RECT const size_t *from, BOX, size_t row, size_t slice, size_t row2, size_t slice2

// Each row has the command's name, whether it blocks, the two memory objects that it may touch, its parameters, and
// the same parameters as arguments.
#define COMMANDS(X) \
    X(ReadBuffer, block, m, NULL, (cl_mem m, cl_bool block, size_t at, size_t n, void *host), \
      (m, block, at, n, host)) \
    X(WriteBuffer, block, m, NULL, (cl_mem m, cl_bool block, size_t at, size_t n, const void *host), \
      (m, block, at, n, host)) \
    X(ReadBufferRect, block, m, NULL, (cl_mem m, cl_bool block, RECT, void *host), \
      (m, block, from, origin, region, row, slice, row2, slice2, host)) \
    X(WriteBufferRect, block, m, NULL, (cl_mem m, cl_bool block, RECT, const void *host), \
      (m, block, from, origin, region, row, slice, row2, slice2, host)) \
    X(FillBuffer, false, m, NULL, (cl_mem m, const void *value, size_t size, size_t at, size_t n), \
      (m, value, size, at, n)) \
    X(ReadImage, block, m, NULL, (cl_mem m, cl_bool block, BOX, size_t row, size_t slice, void *host), \
      (m, block, origin, region, row, slice, host)) \
    X(WriteImage, block, m, NULL, (cl_mem m, cl_bool block, BOX, size_t row, size_t slice, const void *host), \
      (m, block, origin, region, row, slice, host)) \
    X(FillImage, false, m, NULL, (cl_mem m, const void *colour, BOX), \
      (m, colour, origin, region)) \
    X(CopyBuffer, false, a, b, (cl_mem a, cl_mem b, size_t from, size_t to, size_t n), \
      (a, b, from, to, n)) \
    X(CopyBufferRect, false, a, b, (cl_mem a, cl_mem b, RECT), \
      (a, b, from, origin, region, row, slice, row2, slice2)) \
    X(CopyImage, false, a, b, (cl_mem a, cl_mem b, const size_t *from, BOX), \
      (a, b, from, origin, region)) \
    X(CopyImageToBuffer, false, a, b, (cl_mem a, cl_mem b, BOX, size_t to), \
      (a, b, origin, region, to)) \
    X(CopyBufferToImage, false, a, b, (cl_mem a, cl_mem b, size_t from, BOX), \
      (a, b, from, origin, region))

// The map commands, in the same form. They return an address, and their last parameter receives the error code.
#define MAPS(X) \
    X(MapBuffer, block, m, NULL, (cl_mem m, cl_bool block, cl_map_flags flags, size_t at, size_t n), \
      (m, block, flags, at, n)) \
    X(MapImage, block, m, NULL, (cl_mem m, cl_bool block, cl_map_flags flags, BOX, size_t *row, size_t *slice), \
      (m, block, flags, origin, region, row, slice))
