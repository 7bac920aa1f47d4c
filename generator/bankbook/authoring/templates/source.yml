<% set off = "# " if find.why_off else "" %>
<% if off %>
# Off, since << find.why_off >>.
<% endif %>
<% if find.sort in (FoundKind.BANK, FoundKind.ADRS) and not (find.formats or find.name) %>
<< off >>- << find.path | yaml >>
<% else %>
<< off >>- path: << find.path | yaml >>
<% endif %>
<% if find.name %>
<< off >>  name: << find.name | yaml >>  # ids come from it, so keep it
<% endif %>
<% if find.sort is sameas FoundKind.POLICIES %>
<< off >>  type: PolicyRule
<< off >>  facets: []  # org-wide; or list the Facets that these policies are for
<% if find.exclude %>
<< off >>  exclude: [<< find.exclude | map("yaml", in_list=true) | join(", ") >>]  # not policies
<% endif %>
<% for one in find.formats %>
<< off >>  << one.setting >>: true  # reads and publishes the << one.name >> files here
<% endfor %>
<< off >>  # default_status: accepted  # would put in force every file here that states no status
<% endif %>
<% if find.holds_decisions and find.formats %>
<< off >>  # word_files: true  # would read and publish the Word files here
<% endif %>
<% if find.sort is sameas FoundKind.REGISTER %>
<< off >>  # Each row is an Exception. Only recognised columns are published.
<< off >>  # publish_columns: [Ticket]  # would publish these columns too
<< off >>  # columns: {effective_to: Valid until}  # for a heading that is not recognised
<< off >>  # date_order: dmy  # or mdy, if the file's own dates don't settle it
<% endif %>
