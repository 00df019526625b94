literal_enums: true
content_type_overrides:
  application/offset+octet-stream: application/octet-stream
# Isolated, so that the result is the same in any folder.
post_hooks:
  - ruff check . --quiet --isolated --no-cache --fix-only --select F401,I,UP --target-version py311
  - ruff format . --quiet --isolated --no-cache --line-length 120
