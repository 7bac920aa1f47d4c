      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Bankbook
        run: python -m pip install --quiet "${BANKBOOK_REQUIREMENT:?Set it to the git address of Bankbook}"
      - name: Fetch the other Sources
        run: bankbook fetch
        env:
          BANKBOOK_FETCH_TOKEN: ${{ secrets.BANKBOOK_FETCH_TOKEN }}
