// The GPUs that the built-in compiler knows, as constant tables.
#pragma once

#include "core/problem/ElementType.h"

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tilecheck {

/// Instructions of one family lay their operands out over the lanes by one rule.
/// That of a cooperative matrix is the driver's secret.
enum class IntrinsicFamily : uint8_t { Mfma, WmmaRdna3, WmmaRdna4, Cooperative };

/// The kind of code that a target takes.
enum class Backend : uint8_t { Amdgpu, Spirv };

/// A matrix instruction: D[m×n] = A[m×k] · B[k×n] + C, computed by one subgroup.
struct Intrinsic {
  /// Such as "MFMA_F32_16x16x16_F16".
  std::string_view name;
  IntrinsicFamily family;
  int m, n, k;
  ElementType input;
  ElementType accumulator;
  /// Independent products that it computes at once.
  int blocks = 1;
  /// Whether it takes a scale for each 32 elements along k.
  bool scaled = false;
};

/// Where the search for a schedule starts.
struct Seed {
  int64_t subgroups;
  /// Intrinsic tiles for each subgroup.
  int64_t tiles;
  /// Bits of one input along the reduction, in each step.
  int64_t reductionBits;
  /// Intrinsic tiles in each step. If this is not 0, it is used instead.
  int64_t reductionTiles = 0;
};

/// For small, medium and larger problems.
struct SeedTable {
  std::string_view name;
  std::array<Seed, 3> matmul;
  std::array<Seed, 3> convolution;
  std::array<Seed, 3> scaledMatmul;
};

/// Throws InputError, listing the known names, unless `name` is "default", "rdna4" or "vulkan".
const SeedTable &seedsNamed(std::string_view name);

struct Architecture {
  /// For AMD, LLVM's processor name, such as "gfx942".
  std::string_view name;
  int subgroupSize;
  int64_t sharedMemoryBytes;
  int64_t maxWorkgroupThreads;
  /// In the order that breaks ties between them.
  std::span<const Intrinsic> intrinsics;
  const SeedTable *seeds;
  /// Large matmuls get more tiles for each subgroup, while that keeps the processors busy.
  bool boostsLargeMatmuls = false;
  Backend backend = Backend::Amdgpu;
};

struct Chip {
  int64_t processors;
  /// This and the rates are 0 where they are not known.
  double terabytesPerSecond = 0;
  /// Peak TFLOP/s, by input type.
  double peakF32 = 0, peak16 = 0, peakI8 = 0, peakF8 = 0;

  double peakFor(ElementType input) const;
};

/// What `--target` names: a bare architecture, or a chip of one.
struct Target {
  std::string_view name;
  const Architecture *architecture;
  std::optional<Chip> chip = std::nullopt;

  Backend backend() const { return architecture->backend; }
};

std::span<const Target> targets();
/// The targets that are not chips.
std::vector<std::string> architectureNames(Backend backend = Backend::Amdgpu);

/// The target that takes its limits from a device.
inline constexpr std::string_view deviceTargetName = "vulkan";
/// Throws InputError, listing the known names, if there is no such target.
/// `vulkanLimits`, the text of a VulkanLimits, serves only the target "vulkan", which without them
/// has the least that Vulkan promises.
const Target &targetNamed(std::string_view name, std::string_view vulkanLimits = {});
/// The name of the target that a user means by `text`: in any letter case, and perhaps as ROCm
/// prints it, as in "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-". Throws as `targetNamed` does.
std::string targetNameOf(std::string_view text);
/// Null if no architecture has it, and it is no cooperative matrix's. A name always gives the same
/// pointer, which is the one in configs.
const Intrinsic *findIntrinsic(std::string_view name);

} // namespace tilecheck
