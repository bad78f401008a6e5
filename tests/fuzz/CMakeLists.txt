tilecheck_test(fuzz SOURCES ExpectationsTest.cpp GeneratorTest.cpp HelpersTest.cpp InvestigationTest.cpp
  WitnessTest.cpp WorkerTest.cpp
  LINK tilecheck_fuzz tilecheck_test_support)
