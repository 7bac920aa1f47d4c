"""The portal: pages as finished HTML, staged for a site engine that wraps them in the theme."""
