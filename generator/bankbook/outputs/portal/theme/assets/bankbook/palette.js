{#- A template, which MkDocs renders once. It writes the theme's switch of colour schemes, which is 3 KB, into any page. -#}
{% set switch %}{% include "partials/palette.html" %}{% include "partials/javascripts/palette.html" %}{% endset -%}
document.write({{ switch | tojson }});
