site_name: << name | yaml >>
# site_url: https://my-org.github.io/my-bank/
docs_dir: << pages >>  # hand-written pages
theme:
  name: material
plugins:
  - bankbook:
      sources:
<% for source in sources %>
        - << source | yaml >>
<% endfor %>
      # A private repo's Pages site is public unless the organisation restricts it.
      # The workflow won't deploy one until this is true.
      allow_public_site: false
