// What the emulator needs from a linked AMDGPU code object. This header shows no LLVM.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace tilecheck::emulator {

struct ArgumentSlot {
  /// The metadata's `.value_kind`, such as "global_buffer" or "hidden_block_count_x".
  std::string kind;
  uint64_t offset = 0;
  uint64_t bytes = 0;
  /// The kernel promises not to write through it.
  bool isReadOnly = false;

  bool isHidden() const { return kind.starts_with("hidden_"); }
};

/// What the first scalar registers of a wave may hold, in the order in which they are given out.
enum class UserRegisters : uint8_t {
  PrivateSegmentBuffer,
  DispatchPointer,
  QueuePointer,
  ArgumentPointer,
  DispatchId,
  FlatScratchInit,
  PrivateSegmentSize,
};

struct KernelInfo {
  std::string name;
  /// Like every address here, an offset into the image.
  uint64_t entry = 0;
  uint32_t lanes = 64;
  uint32_t sharedBytes = 0;
  uint32_t scratchBytes = 0;
  uint32_t maxThreads = 0;
  uint64_t argumentBytes = 0;
  std::vector<ArgumentSlot> arguments;
  std::vector<UserRegisters> userRegisters;
  /// Words of the arguments that are in the registers after those.
  uint32_t preloadedWords = 0, firstPreloadedWord = 0;
  /// The workgroup's ids follow this many registers, each only if it is wanted.
  uint32_t userRegisterCount = 0;
  std::array<bool, 3> wantsWorkgroupId{};
  bool wantsWorkgroupInfo = false;
  /// A thread is given its id along this many axes, from x on.
  uint32_t threadIdAxes = 3;
  /// Floats round to nearest and keep their subnormals.
  bool ieeeFloats = true;
};

struct PrintedInstruction {
  uint64_t address = 0;
  uint32_t bytes = 0;
  /// For bytes that are no instruction, a `.long` directive.
  std::string text;
};

struct CodeObject {
  std::string architecture;
  /// The loadable segments, each at its address.
  std::vector<std::byte> image;
  std::vector<KernelInfo> kernels;
  /// The address and the size of each variable that it exports.
  std::map<std::string, std::pair<uint64_t, uint64_t>> variables;
  /// By address.
  std::vector<PrintedInstruction> instructions;
};

struct LoadError {
  std::string message;
};

/// For a file whose length was not passed on. 0 if it is no 64-bit ELF file.
size_t lengthOfElf(const void *file);

std::variant<CodeObject, LoadError> loadCodeObject(std::span<const std::byte> file);

} // namespace tilecheck::emulator
