tilecheck_test(fuzz SOURCES ExpectationsTest.cpp GateTest.cpp GeneratorTest.cpp RunnerTest.cpp TrialPoolTest.cpp
  InvestigationTest.cpp IreeOutputTest.cpp TriageTest.cpp WitnessTest.cpp WorkerTest.cpp
  LINK tilecheck_gate tilecheck_test_support)
