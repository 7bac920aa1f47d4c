{#- A template, which MkDocs renders once. It writes 4 KB that would otherwise be in every page. -#}
{% set controls %}{% include "partials/header-controls.html" %}{% endset -%}
document.write({{ controls | tojson }});
{
  const form = document.querySelector(".bb-header [data-bb-search]");
  form.action = new URL(form.getAttribute("action"), document.currentScript.src); // it was written relative to this file
}
