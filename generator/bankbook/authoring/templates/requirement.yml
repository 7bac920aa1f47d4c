env:
  BANKBOOK_REQUIREMENT: ${{ vars.BANKBOOK_REQUIREMENT<< " || '%s'" % requirement if requirement >> }}
