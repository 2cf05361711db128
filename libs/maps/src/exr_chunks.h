#pragma once

#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfMultiPartInputFile.h>

#include <functional>
#include <ostream>
#include <span>

// The pixels of scan-line EXR files. OpenEXR packs with zlib before its version 3.2, and unpacks every channel, which
// was a third of the time of growing and of a sequence's frames. So the two packings that we write are coded here.
namespace patina {

/// The bits of a row's samples, a half's in the low 16. Channels are numbered in the header's order.
using RowBits = std::span<std::uint32_t>;

struct ExrPart {
  Imf::Header header;  ///< its window starts at 0, and its compression is ZIP, or PXR24 if its floats are compact
  std::function<void(int y, std::size_t channel, RowBits)> fill;  ///< called on any thread
};

/// The stream must be at its start. Its state tells of a failure.
void write_exr(std::ostream& stream, std::span<const ExrPart> parts);

/// Some rows that have been read. Its functions may be called on any thread.
struct ExrBand {
  int top;
  int bottom;
  std::function<void(int y, std::size_t channel, RowBits)> get;
};

/// Visits the bands of a part from the top, whatever its compression. Its window must start at 0. Throws OpenEXR's
/// exceptions.
void read_exr(Imf::MultiPartInputFile& file, int part, const std::function<void(const ExrBand&)>& visit);

/// A channel's number.
std::size_t channel_number(const Imf::Header& header, const std::string& name);

}  // namespace patina
