# An init container that waits for migrations ends only once the release's migration Job has run.
waits:
- initContainer: wait*migrations
  job: "*migrations"
