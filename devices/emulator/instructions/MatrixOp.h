// One shape of MFMA or WMMA: D = A·B + C on the whole wave, regardless of EXEC. Products are summed
// in order of k, and rounded once for a 16-bit accumulator. Hardware may round differently.
//
// In A, B and D, one axis runs across consecutive lanes: m for A, and n for B and D. The lanes form
// groups of that width. One element from each lane of a group makes up a line: a column of A, or a
// row of B or D. So a layout is just a map from group and element to line number.
#pragma once

#include "devices/emulator/instructions/MatrixElements.h"
#include "devices/emulator/wave/Wave.h"

namespace tilecheck::emulator {

/// `Rdna4Sparse` lays out the B of RDNA4's sparse products, whose runs along k are twice as long.
enum class MatrixUnit : uint8_t { Cdna, Rdna3, Rdna4, Rdna4Sparse };

/// `size` is both m and n, and `depth` is k. Lines are numbered block by block.
template <MatrixUnit unit, int size, int depth, int blocks, typename Accumulator>
class MatrixOp {
public:
  using Number = Element<Accumulator>::Number;
  using Line = std::array<Number, size>;
  using Input = std::array<Line, blocks * depth>;
  static constexpr int groups = (unit == MatrixUnit::Cdna ? 64 : 32) / size;

  template <typename Stored>
  static void unpackInput(const Wave &wave, const Operand &operand, ElementEncoding encoding,
                          Input &lines) {
    constexpr int bits = Element<Stored>::bits;
    // RDNA3's second group repeats the first.
    constexpr int used = unit == MatrixUnit::Rdna3 ? 1 : groups;
    if constexpr (std::is_same_v<Stored, Half> && size >= 8 && blocks * depth / used % 2 == 0) {
      const Lanes *words = &wave.vector(operand.index);
#pragma clang loop unroll(full)
      for (int element = 0; element < blocks * depth / used; element += 2)
#pragma clang loop unroll(full)
        for (int group = 0; group < used; ++group)
          widenPairs<size>(&words[element / 2][group * size],
                           lines[inputLine(bits, used, group, element)].data(),
                           lines[inputLine(bits, used, group, element + 1)].data());
      return;
    }
    for (int element = 0; element < blocks * depth / used; ++element)
      for (int group = 0; group < used; ++group)
        unpackLine<Stored>(wave, operand, element * bits, group, encoding,
                           lines[inputLine(bits, used, group, element)]);
  }

  /// `cbsz` and `abid`: in each run of 2^`sizeBits` blocks, all take the lines of block `chosen`.
  static void broadcastBlocks(Input &lines, int sizeBits, int chosen) {
    const int run = std::min(1 << sizeBits, blocks);
    const Input before = lines;
    for (int block = 0; block < blocks; ++block)
      std::copy_n(&before[(block / run * run + chosen % run) * depth], depth,
                  &lines[block * depth]);
  }

  using Sums = std::array<Line, blocks * size>;

  [[gnu::always_inline]] static void unpackSums(const Wave &wave, const Operand &addend,
                                                Sums &sums) {
    forEachSumLine([&](int firstBit, int group, int line) {
      if (addend.isVector())
        unpackLine<Accumulator>(wave, addend, firstBit, group, {}, sums[line]);
      else
        sums[line].fill(addend.real && isFloatValue<Number>
                            ? static_cast<Number>(*addend.real)
                            : Element<Accumulator>::get(wave.readScalar(addend), {}));
    });
  }

  [[gnu::always_inline]] static void packSums(Wave &wave, const Operand &result, const Sums &sums) {
    forEachSumLine([&](int firstBit, int group, int line) {
      packLine(wave, result, firstBit, group, sums[line]);
    });
  }

  static void multiply(Wave &wave, const Instruction &instruction, const Input &a, const Input &b) {
    const Operand &result = instruction.operands[0];
    const Operand &addend = instruction.operands[3];
    if constexpr (Element<Accumulator>::bits == 32) {
      // Each line of 32-bit sums is a run of a register's lanes, and needs no unpacking.
      const unsigned distance = std::abs(result.index - addend.index);
      if (addend.isVector() && (distance == 0 || distance >= result.count)) [[likely]] {
        auto linesOf = [&](const Operand &operand) {
          return [first = &wave.vector(operand.index)](int line) {
            return &first[sumPlaces[line].word][sumPlaces[line].lane];
          };
        };
        addProducts(a, b, linesOf(addend), linesOf(result));
        return;
      }
    }
    Sums sums;
    unpackSums(wave, addend, sums);
    auto lineAt = [&](int line) { return sums[line].data(); };
    addProducts(a, b, lineAt, lineAt);
    packSums(wave, result, sums);
  }

  /// `from` and `to` give the address of a line of sums.
  static void addProducts(const Input &a, const Input &b, auto from, auto to) {
    // Compute several rows at once, to hide the latency of each row's chain of multiply-adds.
    constexpr int together = std::min(64 / size, size);
    for (int first = 0; first < blocks * size; first += together) {
      std::array<Line, together> rows;
#pragma clang loop unroll(full)
      for (int row = 0; row < together; ++row)
        std::memcpy(&rows[row], from(first + row), sizeof(Line));
      for (int k = first / size * depth, end = k + depth; k < end; ++k) {
#pragma clang loop unroll(full)
        for (int element = 0; element < together * size; ++element) {
          Number &sum = rows[element / size][element % size];
          sum = multiplyAdd(a[k][first % size + element / size], b[k][element % size], sum);
        }
      }
#pragma clang loop unroll(full)
      for (int row = 0; row < together; ++row)
        std::memcpy(to(first + row), &rows[row], sizeof(Line));
    }
  }

  static Number multiplyAdd(Number a, Number b, Number sum) {
    if constexpr (isFloatValue<Number>)
      return std::fma(a, b, sum);
    else
      return a * b + sum;
  }

  /// The line number when lines are dealt to the groups round-robin, `chunk` lines at a time.
  static constexpr int interleavedLine(int chunk, int groupCount, int group, int element) {
    return (element / chunk * groupCount + group) * chunk + element % chunk;
  }

  static constexpr int inputLine(int bits, int groupCount, int group, int element) {
    if (blocks > 1)
      return group % blocks * depth + group / blocks + element;
    if (bits == 6)
      return group * depth / groupCount + element;
    // A chunk fills up to four registers on CDNA, and two on RDNA.
    return interleavedLine(
        std::min(depth / groupCount, (unit == MatrixUnit::Rdna4 ? 64 : 128) / bits), groupCount,
        group, element);
  }

private:
  template <typename Body>
  static constexpr void forEachSumLine(Body body) {
    constexpr int bits = Element<Accumulator>::bits;
    constexpr int usual = unit == MatrixUnit::Cdna ? 4 : 8;
    constexpr int chunk = bits == 64 || unit == MatrixUnit::Rdna3 ? 1 : usual;
    // RDNA3 keeps each 16-bit accumulator element in the low half of a separate register.
    constexpr int pitch = unit == MatrixUnit::Rdna3 ? 32 : bits;
    for (int element = 0; element < blocks * size / groups; ++element)
      for (int group = 0; group < groups; ++group)
        body(element * pitch, group,
             bits == 64 && blocks > 1 ? group % blocks * size + group / blocks
                                      : interleavedLine(chunk, groups, group, element));
  }

  struct SumPlace {
    int word, lane;
  };
  /// Where each line of sums begins.
  static constexpr std::array<SumPlace, blocks * size> sumPlaces = [] {
    std::array<SumPlace, blocks * size> places{};
    forEachSumLine(
        [&](int firstBit, int group, int line) { places[line] = {firstBit / 32, group * size}; });
    return places;
  }();

  template <typename Stored>
  static void unpackLine(const Wave &wave, const Operand &operand, int firstBit, int group,
                         ElementEncoding encoding, Line &line) {
    const U32 *low = &wave.vector(operand.index + firstBit / 32)[group * size];
    for (int lane = 0; lane < size; ++lane) {
      if constexpr (Element<Stored>::bits == 64)
        line[lane] = fromBits<double>(
            low[lane] | U64{wave.vector(operand.index + firstBit / 32 + 1)[group * size + lane]}
                            << 32);
      else if (Element<Stored>::bits == 6 && firstBit % 32 > 26)
        line[lane] = Element<Stored>::get(
            low[lane] >> firstBit % 32 |
                wave.vector(operand.index + firstBit / 32 + 1)[group * size + lane]
                    << -firstBit % 32U,
            encoding);
      else
        line[lane] = Element<Stored>::get(low[lane] >> firstBit % 32, encoding);
    }
  }

  static void packLine(Wave &wave, const Operand &operand, int firstBit, int group,
                       const Line &line) {
    constexpr int bits = Element<Accumulator>::bits;
    const U32 kept = bits == 16 ? 0xffff0000 >> firstBit % 32 : 0;
    for (int word = 0; word < (bits + 31) / 32; ++word) {
      U32 *target = &wave.vector(operand.index + firstBit / 32 + word)[group * size];
      for (int lane = 0; lane < size; ++lane)
        target[lane] = (target[lane] & kept) |
                       static_cast<U32>(Element<Accumulator>::put(line[lane]) >> 32 * word)
                           << firstBit % 32;
    }
  }
};

} // namespace tilecheck::emulator
