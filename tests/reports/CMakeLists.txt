tilecheck_test(reports SOURCES CompletenessTest.cpp FindingTest.cpp PagesTest.cpp StoreTest.cpp
  LINK tilecheck_pages tilecheck_test_support)
