"""Step 4, veto: takes a document out of force on any sign that it has ended or is a draft."""
