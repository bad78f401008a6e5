// What the generators share. These draw through RapidCheck, so they may be called only from inside
// a generator.
#pragma once

#include "core/problem/Problem.h"

#include <initializer_list>

namespace tilecheck::generate {

/// Both ends are included.
int64_t between(int64_t low, int64_t high);
bool chance(int percent);
/// Repeat a value to make it likelier.
int64_t oneOf(std::initializer_list<int64_t> values);

template <typename Item>
void shuffle(std::vector<Item> &items) {
  for (int64_t last = std::ssize(items) - 1; last > 0; --last)
    std::swap(items[last], items[between(0, last)]);
}

/// From 1 to `limit`: often 1, a prime, or on or beside a multiple of a tile or an intrinsic.
int64_t awkwardSize(int64_t limit);

/// Redraws the largest loops until the work is within a budget, itself drawn.
/// The problem is yet to grow by the factor `growth`.
void fitToBudget(Problem &problem, int64_t growth = 1);

/// Returns the new loop's number.
int addLoop(Problem &problem, std::string name, int64_t size);

/// Loops and indices only; every operand is f32.
Problem drawMatmul();
/// With `groups` above 1, it has a multiple of that many, and few channels in each.
Problem drawConvolution(int64_t groups = 1);
/// With its scales, and the block as its last loop.
Problem drawScaledMatmul();
/// Those of mobile networks, in sizes that small tiles divide.
Problem drawTiledMatmul();
Problem drawTiledConvolution();

/// A valid problem, one to three edits from `original`.
Problem drawMutant(const Problem &original);

} // namespace tilecheck::generate
