#include "exr.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfThreading.h>
#include <ImfTiledInputFile.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct Source : Imf::IStream {
    const char *data = nullptr;
    uint64_t size = 0, at = 0;

    Source() : IStream("") {}
    bool read(char *out, int n) override {
        if (n < 0 || at > size || uint64_t(n) > size - at) throw Iex::InputExc("the file is cut short at byte " + std::to_string(size));
        memcpy(out, data + at, n);
        at += n;
        return at < size;
    }
    uint64_t tellg() override { return at; }
    void seekg(uint64_t to) override { at = to; }
};

struct Sink : Imf::OStream {
    std::string data;
    uint64_t at = 0;

    Sink() : OStream("") {}
    void write(const char *in, int n) override {
        data.replace(at, n, in, n);
        at += n;
    }
    uint64_t tellp() override { return at; }
    void seekp(uint64_t to) override { at = to; }
};

struct State {
    Source source;
    Sink sink;
    std::unique_ptr<Imf::InputFile> file;
    std::vector<std::string> names;
};

State &state(const ks_exr *f) { return *static_cast<State *>(f->state); }

// No exception may reach Go.
template <typename Work> void guarded(ks_exr *f, Work work) {
    try {
        if (!f->state) f->state = new State;
        work(state(f));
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

Imf::Slice slice(const void *rgba, int channel, bool half, const Imath::Box2i &box) {
    size_t bytes = half ? 2 : 4;
    return Imf::Slice::Make(half ? Imf::HALF : Imf::FLOAT, static_cast<const char *>(rgba) + channel * bytes, box, 4 * bytes,
                            4 * bytes * window(box).width, 1, 1, channel == 3 ? 1 : 0);
}

// The smallest level ends the file, so reading it shows a cut that spared the picture itself.
void read_last_level(State &s) {
    s.source.at = 0;
    Imf::TiledInputFile file(s.source, 0);
    int x = file.numXLevels() - 1, y = file.numYLevels() - 1;
    Imath::Box2i box = file.dataWindowForTile(0, 0, x, y);
    std::vector<float> discarded(4 * window(box).width * window(box).height);
    Imf::FrameBuffer frame;
    frame.insert(s.names[0], slice(discarded.data(), 0, false, box));
    file.setFrameBuffer(frame);
    file.readTile(0, 0, x, y);
}

} // namespace

void ks_exr_init(int threads, int max_side) {
    Imf::Header::setMaxImageSize(max_side, max_side);
    Imf::Header::setMaxTileSize(max_side / 4, max_side / 4);
    try {
        Imf::staticInitialize();
        Imf::setGlobalThreadCount(threads);
    } catch (...) { // it works without threads too, and each header tries the rest again
    }
}

void ks_exr_open(ks_exr *f, const char *data, size_t size) {
    guarded(f, [&](State &s) {
        s.source.data = data;
        s.source.size = size;
        s.file.reset(new Imf::InputFile(s.source));
        const Imf::Header &header = s.file->header();
        for (auto c = header.channels().begin(); c != header.channels().end(); ++c) s.names.push_back(c.name());
        f->channels = s.names.size();
        f->boundless = header.compression() >= Imf::DWAA_COMPRESSION;
        f->data = window(header.dataWindow());
        f->display = window(header.displayWindow());
    });
}

const char *ks_exr_channel(const ks_exr *f, int index, int *half) {
    const std::string &name = state(f).names[index];
    const Imf::Channel *channel = state(f).file->header().channels().findChannel(name);
    *half = channel && channel->type == Imf::HALF;
    return name.c_str();
}

void ks_exr_read(ks_exr *f, const int channels[4], int half, void *rgba) {
    guarded(f, [&](State &s) {
        const Imf::Header &header = s.file->header();
        Imf::FrameBuffer frame;
        for (int c = 0; c < 4; c++) {
            // The library fills a slice whose name is not in the file.
            std::string absent = std::to_string(c);
            while (header.channels().findChannel(absent)) absent = std::to_string(std::stoi(absent) + 4);
            frame.insert(channels[c] < 0 ? absent : s.names[channels[c]], slice(rgba, c, half, header.dataWindow()));
        }
        s.file->setFrameBuffer(frame);
        s.file->readPixels(header.dataWindow().min.y, header.dataWindow().max.y);
        if (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL) read_last_level(s);
    });
}

void ks_exr_read_chroma(ks_exr *f, const char *layer, void *rgba) {
    guarded(f, [&](State &s) {
        s.source.at = 0;
        Imf::RgbaInputFile file(s.source, layer);
        const Imath::Box2i &box = file.dataWindow();
        file.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(slice(rgba, 0, true, box).base), 1, f->data.width);
        file.readPixels(box.min.y, box.max.y);
    });
}

const char *ks_exr_write(ks_exr *f, const void *rgba, int width, int height, int channels, int half, size_t *size) {
    const char *written = nullptr;
    guarded(f, [&](State &s) {
        Imf::Header header(width, height);
        header.compression() = Imf::ZIP_COMPRESSION;
        header.zipCompressionLevel() = 1;
        Imf::FrameBuffer frame;
        for (int c = 0; c < channels; c++) {
            std::string name(1, "RGBA"[c]);
            header.channels().insert(name, Imf::Channel(half ? Imf::HALF : Imf::FLOAT));
            frame.insert(name, slice(rgba, c, half, header.dataWindow()));
        }
        { // The destructor writes the table of offsets.
            Imf::OutputFile file(s.sink, header);
            file.setFrameBuffer(frame);
            file.writePixels(height);
        }
        written = s.sink.data.data();
        *size = s.sink.data.size();
    });
    return written;
}

void ks_exr_close(ks_exr *f) { delete static_cast<State *>(f->state); }
