# A pasted uid does harm only under server-side apply.
syncOptions:
- ServerSideApply=true
