tilecheck_test(fuzz SOURCES ExpectationsTest.cpp GateTest.cpp GeneratorTest.cpp HelpersTest.cpp
  InvestigationTest.cpp IreeOutputTest.cpp TriageTest.cpp WitnessTest.cpp WorkerTest.cpp
  LINK tilecheck_fuzz tilecheck_test_support)
