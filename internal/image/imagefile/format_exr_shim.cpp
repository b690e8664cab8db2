// The C interface to the OpenEXR library, which is written in C++. The header describes each function.
#include "format_exr_shim.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOpaqueAttribute.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfThreading.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// MemoryInput is an input stream over a file in memory.
struct MemoryInput : Imf::IStream {
    const char *data;
    uint64_t size;
    uint64_t at = 0;

    explicit MemoryInput(const char *data = nullptr, uint64_t size = 0) : IStream(""), data(data), size(size) {}
    bool read(char *out, int n) override {
        if (n < 0 || at > size || uint64_t(n) > size - at) throw Iex::InputExc("the file is cut short at byte " + std::to_string(size));
        memcpy(out, data + at, n);
        at += n;
        return at < size;
    }
    uint64_t tellg() override { return at; }
    void seekg(uint64_t to) override { at = to; }
};

// MemoryOutput is an output stream that collects a file in memory.
struct MemoryOutput : Imf::OStream {
    std::string data;
    uint64_t at = 0;

    MemoryOutput() : OStream("") {}
    void write(const char *in, int n) override {
        data.replace(at, n, in, n);
        at += n;
    }
    uint64_t tellp() override { return at; }
    void seekp(uint64_t to) override { at = to; }
};

// State is the C++ side of a ks_exr.
struct State {
    MemoryInput source;
    MemoryOutput sink;
    std::unique_ptr<Imf::MultiPartInputFile> file;
    std::vector<std::vector<Imf::ChannelList::ConstIterator>> channels; // for reading: the channels of each part
    std::vector<Imf::Header> headers;                                   // for writing: the header of each part
    std::vector<Imf::FrameBuffer> frames;                               // for both: where each part's samples are in memory
};

// guarded runs work unless an earlier call has failed. It turns any exception into f->error, since none may reach Go.
template <typename Work> void guarded(ks_exr *f, Work work) {
    if (f->error[0]) return;
    try {
        if (!f->state) f->state = new State;
        work(*static_cast<State *>(f->state));
    } catch (const std::bad_alloc &) {
        snprintf(f->error, sizeof f->error, "there is not enough memory");
    } catch (const std::exception &e) {
        snprintf(f->error, sizeof f->error, "%s", *e.what() ? e.what() : "OpenEXR failed without a reason");
    } catch (...) {
        snprintf(f->error, sizeof f->error, "OpenEXR failed without a reason");
    }
}

ks_exr_window window(const Imath::Box2i &box) {
    return {box.min.x, box.min.y, 1LL + box.max.x - box.min.x, 1LL + box.max.y - box.min.y};
}

Imath::Box2i box(const ks_exr_window &w) { return {{w.x, w.y}, {int(w.x + w.width - 1), int(w.y + w.height - 1)}}; }

Imf::Slice slice(const ks_exr_layout &layout, const void *samples, const Imath::Box2i &box, double fill = 0) {
    return Imf::Slice::Make(Imf::PixelType(layout.type), samples, box, layout.step, layout.stride, layout.x_sampling, layout.y_sampling, fill);
}

bool has_levels(const Imf::Header &header) { return header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL; }

// The smallest mipmap level is stored last in a part. Reading it detects a truncated file whose full-size level is intact.
void read_last_level(State &s, int index) {
    MemoryInput source(s.source.data, s.source.size);
    Imf::MultiPartInputFile file(source, 0);
    Imf::TiledInputPart part(file, index);
    int x = part.numXLevels() - 1;
    int y = part.numYLevels() - 1;
    Imath::Box2i box = part.dataWindowForTile(0, 0, x, y);

    std::vector<float> discarded(window(box).width * window(box).height);
    ks_exr_layout layout = {KS_EXR_FLOAT, 1, 1, sizeof(float), sizeof(float) * size_t(window(box).width)};
    Imf::FrameBuffer frame;
    frame.insert(s.channels[index][0].name(), slice(layout, discarded.data(), box));
    part.setFrameBuffer(frame);

    part.readTile(0, 0, x, y);
}

} // namespace

void ks_exr_init(int threads, int max_side) {
    Imf::Header::setMaxImageSize(max_side, max_side);
    Imf::Header::setMaxTileSize(max_side / 4, max_side / 4);
    try {
        Imf::staticInitialize();
        Imf::setGlobalThreadCount(threads);
    } catch (...) {
        // The library works without threads too, and each new header tries the initialisation again.
    }
}

void ks_exr_close(ks_exr *f) { delete static_cast<State *>(f->state); }

int ks_exr_open(ks_exr *f, const char *data, size_t size) {
    int parts = 0;
    guarded(f, [&](State &s) {
        s.source.data = data;
        s.source.size = size;
        s.file.reset(new Imf::MultiPartInputFile(s.source));
        s.frames.resize(s.file->parts());
        s.channels.resize(s.file->parts());
        for (int i = 0; i < s.file->parts(); i++) {
            const Imf::ChannelList &list = s.file->header(i).channels();
            for (auto c = list.begin(); c != list.end(); ++c) s.channels[i].push_back(c);
        }
        parts = s.file->parts();
    });
    return parts;
}

ks_exr_part ks_exr_describe(ks_exr *f, int part) {
    ks_exr_part described = {};
    guarded(f, [&](State &s) {
        const Imf::Header &header = s.file->header(part);
        described.data = window(header.dataWindow());
        described.display = window(header.displayWindow());
        described.channels = s.channels[part].size();
        described.deep = header.hasType() && !Imf::isImage(header.type());
        described.levels = has_levels(header);
        described.unbounded_ratio = header.compression() >= Imf::DWAA_COMPRESSION;
    });
    return described;
}

const char *ks_exr_channel(ks_exr *f, int part, int index, ks_exr_layout *layout) {
    const char *name = "";
    guarded(f, [&](State &s) {
        const auto &entry = s.channels[part][index];
        *layout = {entry.channel().type, entry.channel().xSampling, entry.channel().ySampling, 0, 0};
        name = entry.name();
    });
    return name;
}

void ks_exr_request(ks_exr *f, int part, const char *name, ks_exr_layout layout, void *samples, double fill) {
    guarded(f, [&](State &s) {
        const Imf::Header &header = s.file->header(part);
        // The library writes the fill value to a slice whose name is not in the file, so find such a name.
        std::string absent = "0";
        for (int i = 1; header.channels().findChannel(absent) || s.frames[part].findSlice(absent); i++) {
            absent = std::to_string(i);
        }
        s.frames[part].insert(name ? name : absent.c_str(), slice(layout, samples, header.dataWindow(), fill));
    });
}

void ks_exr_read(ks_exr *f, int index) {
    guarded(f, [&](State &s) {
        const Imf::Header &header = s.file->header(index);
        Imf::InputPart part(*s.file, index);
        part.setFrameBuffer(s.frames[index]);
        part.readPixels(header.dataWindow().min.y, header.dataWindow().max.y);
        if (has_levels(header)) read_last_level(s, index);
    });
}

void ks_exr_read_chroma(ks_exr *f, const char *layer, void *rgba) {
    guarded(f, [&](State &s) {
        MemoryInput source(s.source.data, s.source.size);
        Imf::RgbaInputFile file(source, layer);
        const Imath::Box2i &box = file.dataWindow();
        size_t width = window(box).width;
        ks_exr_layout layout = {KS_EXR_HALF, 1, 1, sizeof(Imf::Rgba), sizeof(Imf::Rgba) * width};
        file.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(slice(layout, rgba, box).base), 1, width);
        file.readPixels(box.min.y, box.max.y);
    });
}

void ks_exr_add_part(ks_exr *f, const char *name, ks_exr_window data, ks_exr_window display) {
    guarded(f, [&](State &s) {
        Imf::Header header(box(display), box(data));
        if (*name) header.setName(name);
        s.headers.push_back(header);
        s.frames.emplace_back();
    });
}

int ks_exr_add_attribute(ks_exr *f, const char *name, const char *type, const char *value, int size) {
    int added = 0;
    guarded(f, [&](State &s) {
        MemoryInput source(value, size);
        std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::knownType(type) ? Imf::Attribute::newAttribute(type) : new Imf::OpaqueAttribute(type));
        try {
            attribute->readValueFrom(source, size, Imf::EXR_VERSION);
            s.headers.back().insert(name, *attribute);
            added = 1;
        } catch (const Iex::BaseExc &) {
            // The attribute is invalid, which the result of 0 reports.
        }
    });
    return added;
}

void ks_exr_add_channel(ks_exr *f, const char *name, ks_exr_layout layout, void *samples) {
    guarded(f, [&](State &s) {
        s.headers.back().channels().insert(name, Imf::Channel(Imf::PixelType(layout.type), layout.x_sampling, layout.y_sampling));
        s.frames.back().insert(name, slice(layout, samples, s.headers.back().dataWindow()));
    });
}

const char *ks_exr_write(ks_exr *f, size_t *size) {
    const char *written = nullptr;
    guarded(f, [&](State &s) {
        for (Imf::Header &header : s.headers) {
            header.setType(Imf::SCANLINEIMAGE);
            header.compression() = Imf::ZIP_COMPRESSION;
            header.zipCompressionLevel() = 1;
        }
        // The file's destructor writes the offset tables, so the file gets a scope of its own. The last argument lets the
        // first part decide the attributes that all parts must share.
        {
            Imf::MultiPartOutputFile file(s.sink, s.headers.data(), s.headers.size(), true);
            for (size_t i = 0; i < s.headers.size(); i++) {
                Imf::OutputPart part(file, i);
                part.setFrameBuffer(s.frames[i]);
                part.writePixels(window(s.headers[i].dataWindow()).height);
            }
        }
        written = s.sink.data.data();
        *size = s.sink.data.size();
    });
    return written;
}
