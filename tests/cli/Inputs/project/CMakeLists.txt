cmake_minimum_required(VERSION 3.20)
project(shapes NONE)
enable_testing()

find_package(tilecheck 0.1 REQUIRED)
tilecheck_add_gate(shapes EXPECTATIONS shapes.expectations INPUTS shapes.problems
  FLAGS --target gfx942 --cases 0)
