// Floating-point arithmetic of the vector unit.
#include "devices/emulator/instructions/VectorAlu.h"

namespace tilecheck::emulator {
namespace {

template <typename Float>
Float median(Float a, Float b, Float c) {
  if (isNan(a) || isNan(b) || isNan(c))
    return minNumber(minNumber(a, b), c);
  return maxNumber(minNumber(a, b), minNumber(maxNumber(a, b), c));
}

/// Rounds both the product and the sum, and flushes subnormals to zero regardless of the float
/// mode.
template <typename Float>
Float flushingMultiplyAdd(Float a, Float b, Float c) {
  const Float product = flushSubnormal(a) * flushSubnormal(b);
  return flushSubnormal<Float>(flushSubnormal(product) + flushSubnormal(c));
}

/// Direct3D 9's rule, by which zero times anything is zero.
float legacyProduct(float a, float b) { return a == 0 || b == 0 ? 0 : a * b; }
float legacyMultiplyAdd(float a, float b, float c) {
  return a == 0 || b == 0 ? c : std::fma(a, b, c);
}

/// The result is below 1 even where the difference rounds to 1.
template <typename Float, typename Wide>
Float fractionOf(Float value) {
  const Float fraction = value - static_cast<Float>(std::floor(static_cast<Wide>(value)));
  return fraction == 1 ? fromBits<Float>(toBits(fraction) - 1) : fraction;
}

template <typename Wide>
std::pair<Wide, int> mantissaAndExponent(Wide value) {
  int exponent = 0;
  const Wide mantissa = std::isfinite(value) ? std::frexp(value, &exponent) : value;
  return {mantissa, exponent};
}

double fusedDoubles(double a, double b, double c) { return std::fma(a, b, c); }

template <typename Float, Float (*fused)(Float, Float, Float)>
void addArithmetic(VectorTable &v, const std::string &type) {
  using T = Float;
  // The C library has no f16 functions, so f16 is computed in f32.
  using Wide = decltype(T{} + 0.0F);
  v.add<[](T a, T b) -> T { return a + b; }>("v_add_" + type);
  v.add<[](T a, T b) -> T { return a - b; }>("v_sub_" + type);
  v.add<[](T a, T b) -> T { return b - a; }>("v_subrev_" + type);
  v.add<[](T a, T b) -> T { return a * b; }>("v_mul_" + type);
  for (const char *name : {"v_fma_", "v_fmaak_", "v_fmamk_"})
    v.add<fused>(name + type).keepsOtherHalf = true;
  v.add<fused>("v_fmac_" + type).accumulates = true;
  v.add<fractionOf<T, Wide>>("v_fract_" + type);
  v.add<[](T a) -> T { return mantissaAndExponent<Wide>(a).first; }>("v_frexp_mant_" + type);
  using Exponent = std::conditional_t<sizeof(T) == 2, I16, I32>;
  v.add<[](T a) -> Exponent { return mantissaAndExponent<Wide>(a).second; }>(
      (sizeof(T) == 2 ? "v_frexp_exp_i16_" : "v_frexp_exp_i32_") + type);
  v.add<[](T a) -> T { return std::floor(static_cast<Wide>(a)); }>("v_floor_" + type);
  v.add<[](T a) -> T { return std::ceil(static_cast<Wide>(a)); }>("v_ceil_" + type);
  v.add<[](T a) -> T { return std::trunc(static_cast<Wide>(a)); }>("v_trunc_" + type);
  v.add<[](T a) -> T { return std::nearbyint(static_cast<Wide>(a)); }>("v_rndne_" + type);
  v.add<median<T>>("v_med3_" + type).keepsOtherHalf = true;
}

/// `min` and `max` are how the mnemonics spell the two functions.
template <typename T, T (*low)(T, T), T (*high)(T, T)>
void addExtremes(VectorTable &v, const std::string &min, const std::string &max,
                 const std::string &type) {
  v.add<low>("v_" + min + type);
  v.add<high>("v_" + max + type);
  v.add<[](T a, T b, T c) { return low(low(a, b), c); }>("v_" + min + "3" + type).keepsOtherHalf =
      true;
  v.add<[](T a, T b, T c) { return high(high(a, b), c); }>("v_" + max + "3" + type).keepsOtherHalf =
      true;
  v.add<[](T a, T b, T c) { return high(low(a, b), c); }>("v_" + min + max + type);
  v.add<[](T a, T b, T c) { return low(high(a, b), c); }>("v_" + max + min + type);
}

} // namespace

void addVectorFloat(OpcodeTable &table) {
  VectorTable v(table);
  addArithmetic<float, fusedMultiplyAdd>(v, "f32");
  addArithmetic<Half, fusedHalves>(v, "f16");
  addExtremes<float, minNumber, maxNumber>(v, "min", "max", "_f32");
  addExtremes<Half, minNumber, maxNumber>(v, "min", "max", "_f16");
  addExtremes<float, minimum, maximum>(v, "minimum", "maximum", "_f32");
  addExtremes<Half, minimum, maximum>(v, "minimum", "maximum", "_f16");
  addArithmetic<double, fusedDoubles>(v, "f64");
  addExtremes<double, minNumber, maxNumber>(v, "min", "max", "_f64");
  addExtremes<double, minimum, maximum>(v, "minimum", "maximum", "_f64");
  v.add<[](double a, I32 exponent) { return std::ldexp(a, exponent); }>("v_ldexp_f64");
  v.add<[](Half a, I16 exponent) -> Half { return std::ldexp(static_cast<float>(a), exponent); }>(
      "v_ldexp_f16");
  for (const std::string name : {"v_mad_", "v_madak_", "v_madmk_", "v_mac_"}) {
    v.add<flushingMultiplyAdd<float>>(name + "f32").accumulates = name == "v_mac_";
    v.add<flushingMultiplyAdd<Half>>(name + "f16").accumulates = name == "v_mac_";
  }
  table["v_mad_legacy_f16"] = table.at("v_mad_f16");
  table.at("v_mad_f16").keepsOtherHalf = true;
  v.add<fusedHalves>("v_fma_legacy_f16");
  for (const char *name : {"v_mul_legacy_f32", "v_mul_dx9_zero_f32"})
    v.add<legacyProduct>(name);
  v.add<[](float a, float b, float c) {
    return a == 0 || b == 0 ? flushSubnormal(c) : flushingMultiplyAdd(a, b, c);
  }>("v_mad_legacy_f32");
  v.add<legacyMultiplyAdd>("v_fma_dx9_zero_f32");
  v.add<legacyMultiplyAdd>("v_fmac_dx9_zero_f32").accumulates = true;
  v.add<[](float a, I32 exponent) { return std::ldexp(a, exponent); }>("v_ldexp_f32");

  Opcode &mixed = v.add<fusedMultiplyAdd>("v_fma_mix_f32");
  mixed.family = Family::Mixed;
  // This form is the whole inner loop of an f16 product without matrix instructions.
  VectorTable::setRegisterForm<[](Half a, Half b, float c) { return fusedMultiplyAdd(a, b, c); }>(
      mixed);
  for (const char *name : {"v_fma_mixlo_f16", "v_fma_mixhi_f16"}) {
    Opcode &narrowing =
        v.add<[](float a, float b, float c) -> Half { return std::fma(a, b, c); }>(name);
    narrowing.family = Family::Mixed;
    narrowing.keepsOtherHalf = true;
  }
}

} // namespace tilecheck::emulator
