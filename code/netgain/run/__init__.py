"""Running a study: stage order, stamps, the ledger, the workers and the lock."""
