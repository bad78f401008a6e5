tilecheck_library(generate
  SOURCES Convolutions.cpp Draws.cpp Edits.cpp Matmuls.cpp ProblemGenerator.cpp Shrinker.cpp ShrinkMoves.cpp
    Mutations.cpp TiledProducts.cpp
  PUBLIC tilecheck_problem PRIVATE rapidcheck)
