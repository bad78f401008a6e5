tilecheck_test(reports SOURCES FindingTest.cpp PagesTest.cpp StoreTest.cpp
  LINK tilecheck_pages tilecheck_test_support)
