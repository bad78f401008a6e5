#include "core/problem/ElementType.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace tilecheck {
namespace {

using enum ElementType;

// In the order of the enumeration.
constexpr std::array formats{
    ElementFormat{F32, "f32", 32, 8},
    ElementFormat{F16, "f16", 16, 5},
    ElementFormat{BF16, "bf16", 16, 8},
    ElementFormat{I8, "i8", 8, 0},
    ElementFormat{I32, "i32", 32, 0},
    ElementFormat{F64, "f64", 64, 11},
    ElementFormat{F8E5M2, "f8E5M2", 8, 5},
    ElementFormat{F8E4M3FN, "f8E4M3FN", 8, 4, Specials::LargestIsNan},
    ElementFormat{F8E5M2FNUZ, "f8E5M2FNUZ", 8, 5, Specials::NegativeZeroIsNan},
    ElementFormat{F8E4M3FNUZ, "f8E4M3FNUZ", 8, 4, Specials::NegativeZeroIsNan},
    ElementFormat{F4E2M1FN, "f4E2M1FN", 4, 2, Specials::None},
    ElementFormat{F8E8M0FNU, "f8E8M0FNU", 8, 8, Specials::LargestIsNan},
    ElementFormat{F6E2M3FN, "f6E2M3FN", 6, 2, Specials::None},
    ElementFormat{F6E3M2FN, "f6E3M2FN", 6, 3, Specials::None},
    ElementFormat{I1, "i1", 1, 0, Specials::None, true},
    ElementFormat{I4, "i4", 4, 0},
    ElementFormat{I16, "i16", 16, 0},
    ElementFormat{I64, "i64", 64, 0},
    ElementFormat{U4, "u4", 4, 0, Specials::None, true},
    ElementFormat{U8, "u8", 8, 0, Specials::None, true},
    ElementFormat{U16, "u16", 16, 0, Specials::None, true},
    ElementFormat{U32, "u32", 32, 0, Specials::None, true},
    ElementFormat{U64, "u64", 64, 0, Specials::None, true},
};

constexpr int doubleFractionBits = 52;
constexpr int doubleBias = 1023;
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

constexpr uint64_t lowBits(int count) { return ~uint64_t{0} >> (64 - count); }

double powerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + doubleBias) << doubleFractionBits);
}

/// The bits of the largest finite value. The next bit pattern is an infinity or a NaN, if the
/// format has one.
uint64_t largestBits(const ElementFormat &format) {
  if (format.specials == Specials::Ieee)
    return (lowBits(format.exponentBits) << (format.precision() - 1)) - 1;
  return lowBits(format.bits - 1) - (format.specials == Specials::LargestIsNan);
}

uint64_t encodeFloat(const ElementFormat &format, double value) {
  const int fractionBits = format.precision() - 1;
  const uint64_t sign = static_cast<uint64_t>(std::signbit(value)) << (format.bits - 1);
  const uint64_t beyond = largestBits(format) + format.hasNan();
  if (std::isnan(value) && format.hasInfinity())
    return sign | beyond | (uint64_t{1} << (fractionBits - 1));

  const double magnitude = std::abs(value);
  const int exponent = std::max(
      static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> doubleFractionBits) - doubleBias,
      format.minExponent());
  if (exponent > format.bias() + 1)
    return sign | beyond;
  // Adding the significand lets its leading bit, or a carry from rounding, increment the exponent
  // field.
  const auto significand =
      static_cast<uint64_t>(std::nearbyint(magnitude * powerOfTwo(fractionBits - exponent)));
  const uint64_t bits =
      (static_cast<uint64_t>(exponent - format.minExponent()) << fractionBits) + significand;
  return bits == 0 && format.specials == Specials::NegativeZeroIsNan
             ? 0
             : sign | std::min(bits, beyond);
}

double decodeFloat(const ElementFormat &format, uint64_t bits) {
  const int fractionBits = format.precision() - 1;
  const bool negative = (bits >> (format.bits - 1)) & 1;
  const uint64_t rest = bits & lowBits(format.bits - 1);
  const uint64_t fraction = rest & lowBits(fractionBits);
  const uint64_t field = rest >> fractionBits;
  double magnitude = 0;
  if (rest > largestBits(format))
    magnitude =
        format.hasInfinity() && fraction == 0 ? std::numeric_limits<double>::infinity() : nan;
  else if (rest == 0 && negative && format.specials == Specials::NegativeZeroIsNan)
    magnitude = nan;
  else if (field == 0)
    magnitude = static_cast<double>(fraction) * powerOfTwo(format.minExponent() - fractionBits);
  else
    magnitude = static_cast<double>(fraction | (uint64_t{1} << fractionBits)) *
                powerOfTwo(static_cast<int>(field) - format.bias() - fractionBits);
  return negative ? -magnitude : magnitude;
}

/// Converts to f32 bits with round-to-odd, so that a second rounding to 16 bits gives the same
/// result as rounding once.
uint32_t roundToOddF32(double value) {
  const auto nearest = static_cast<float>(value);
  const double distance = std::abs(static_cast<double>(nearest)) - std::abs(value);
  return (std::bit_cast<uint32_t>(nearest) - (distance > 0)) | (std::abs(distance) > 0);
}

uint16_t encodeHalf(uint32_t f32Bits) {
  return std::bit_cast<uint16_t>(static_cast<_Float16>(std::bit_cast<float>(f32Bits)));
}

double decodeHalf(uint16_t bits) { return static_cast<float>(std::bit_cast<_Float16>(bits)); }

uint16_t encodeBf16(double value) {
  const uint32_t bits = roundToOddF32(value);
  return std::isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/// If the CPU can convert `type` natively, calls `body(encoder, decoder)` with functions that
/// vectorise. Otherwise returns false.
template <typename Body>
[[gnu::always_inline]] inline bool withNativeCodec(ElementType type, Body body) {
  if (type == F32)
    body([](double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); },
         [](uint32_t bits) -> double { return std::bit_cast<float>(bits); });
  else if (type == F16)
    body([](double value) { return encodeHalf(roundToOddF32(value)); },
         [](uint16_t bits) { return decodeHalf(bits); });
  else if (type == BF16)
    body([](double value) { return encodeBf16(value); },
         [](uint16_t bits) -> double { return std::bit_cast<float>(uint32_t{bits} << 16); });
  else if (type == F64)
    body([](double value) { return std::bit_cast<uint64_t>(value); },
         [](uint64_t bits) { return std::bit_cast<double>(bits); });
  else
    return false;
  return true;
}

/// Like `withNativeCodec`, for encoding `values`. If f32 holds them all, as it holds any value of a
/// narrower type, then an f16 needs no rounding to odd.
template <typename Body>
[[gnu::always_inline]] inline bool withCodecFor(ElementType type, std::span<const double> values,
                                                Body body) {
  auto isF32 = [](double value) { return static_cast<float>(value) == value; };
  if (type != F16 || std::ranges::count_if(values, isF32) != std::ssize(values))
    return withNativeCodec(type, body);
  body([](double value) { return encodeHalf(std::bit_cast<uint32_t>(static_cast<float>(value))); },
       [](uint16_t bits) { return decodeHalf(bits); });
  return true;
}

constexpr uint64_t scaleNan = 0xff;

uint64_t encodeScale(const ElementFormat &format, double value) {
  if (!(value > 0) || std::isinf(value))
    return scaleNan;
  // Halfway between two powers is 1.5 times the lower.
  return std::clamp<int64_t>(std::ilogb(value / 1.5) + 1 + format.bias(), 0, scaleNan);
}

} // namespace

double ElementFormat::smallestNormal() const { return powerOfTwo(minExponent()); }

double ElementFormat::maxFinite() const {
  if (!isFloat())
    return powerOfTwo(precision()) - 1;
  return decode(type, type == F8E8M0FNU ? scaleNan - 1 : largestBits(*this));
}

double ElementFormat::minFinite() const {
  if (isFloat())
    return type == F8E8M0FNU ? smallestNormal() : -maxFinite();
  return isUnsigned ? 0 : -powerOfTwo(precision());
}

std::span<const ElementFormat> elementFormats() { return formats; }

std::span<const ElementFormat> commonFormats() {
  return elementFormats().first(static_cast<size_t>(F8E8M0FNU) + 1);
}

ElementType withSign(ElementType type, bool isSigned) {
  for (const ElementFormat &format : formats)
    if (!isFloat(type) && !format.isFloat() && format.bits == formatOf(type).bits &&
        format.isUnsigned != isSigned)
      return format.type;
  return type;
}

const ElementFormat &formatOf(ElementType type) { return formats[static_cast<size_t>(type)]; }

std::optional<ElementType> findElementType(std::string_view name) {
  for (const ElementFormat &format : formats)
    if (format.name == name)
      return format.type;
  return std::nullopt;
}

bool convertsExactly(ElementType from, ElementType to) {
  const ElementFormat &source = formatOf(from);
  const ElementFormat &target = formatOf(to);
  if (target.isSmallFloat() || (target.isUnsigned && !source.isUnsigned))
    return from == to;
  return source.precision() <= target.precision() && source.exponentBits <= target.exponentBits;
}

uint64_t encode(ElementType type, double value) {
  const ElementFormat &format = formatOf(type);
  if (uint64_t bits = 0; withNativeCodec(type, [&](auto encoder, auto) { bits = encoder(value); }))
    return bits;
  if (type == F8E8M0FNU)
    return encodeScale(format, value);
  if (format.isFloat())
    return encodeFloat(format, value);
  if (value >= 0x1p63)
    return static_cast<uint64_t>(static_cast<unsigned __int128>(value)) & lowBits(format.bits);
  return static_cast<uint64_t>(static_cast<int64_t>(value)) & lowBits(format.bits);
}

void encodeAll(ElementType type, std::span<const double> values, std::span<std::byte> bytes) {
  const int width = formatOf(type).storageBits();
  auto storeAll = [=](auto encoder, auto...) {
    std::byte *__restrict target = bytes.data();
    for (size_t index = 0; index < values.size(); ++index) {
      const auto bits = encoder(values[index]);
      std::memcpy(target + index * sizeof bits, &bits, sizeof bits);
    }
  };
  if (withCodecFor(type, values, storeAll))
    return;
  if (width == 64)
    storeAll([=](double value) { return encode(type, value); });
  else if (width == 16)
    storeAll([=](double value) -> uint16_t { return encode(type, value); });
  else if (width == 32)
    storeAll([=](double value) -> uint32_t { return encode(type, value); });
  else
    for (size_t index = 0; index < values.size(); ++index) {
      std::byte &byte = bytes[index * width / 8];
      byte = (index * width % 8 != 0 ? byte : std::byte{0}) |
             static_cast<std::byte>(encode(type, values[index]) << index * width % 8);
    }
}

void decodeAll(ElementType type, std::span<const std::byte> bytes, std::span<double> values) {
  if (withNativeCodec(type, [=](auto encoder, auto decoder) {
        for (size_t index = 0; index < values.size(); ++index) {
          decltype(encoder(0)) bits = 0;
          std::memcpy(&bits, &bytes[index * sizeof bits], sizeof bits);
          values[index] = decoder(bits);
        }
      }))
    return;
  const ElementFormat &format = formatOf(type);
  for (size_t index = 0; index < values.size(); ++index) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[index * format.storageBits() / 8], format.bytesOf(1));
    values[index] = decode(type, bits >> index * format.storageBits() % 8);
  }
}

double roundTo(ElementType type, double value) {
  return withNativeCodec(type, [&](auto encoder, auto decoder) { value = decoder(encoder(value)); })
             ? value
             : decode(type, encode(type, value));
}

void roundAll(ElementType type, std::span<double> values) {
  if (!withCodecFor(type, values, [=](auto encoder, auto decoder) {
        for (double &value : values)
          value = decoder(encoder(value));
      }))
    for (double &value : values)
      value = decode(type, encode(type, value));
}

double decode(ElementType type, uint64_t bits) {
  const ElementFormat &format = formatOf(type);
  if (double value = 0; withNativeCodec(type, [&](auto, auto decoder) { value = decoder(bits); }))
    return value;
  if (type == F8E8M0FNU)
    return bits == scaleNan ? nan : powerOfTwo(static_cast<int>(bits) - format.bias());
  if (format.isFloat())
    return decodeFloat(format, bits);
  if (format.isUnsigned)
    return static_cast<double>(bits & lowBits(format.bits));
  const int unused = 64 - format.bits;
  return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
}

} // namespace tilecheck
