# For `toolforge jobs load`. The commands are entries of the Procfile; each ends by itself before its timeout.
# Replace borderbot in the image names with the name of your tool.

- name: read
  command: read-borders
  image: tool-borderbot/tool-borderbot:latest
  schedule: "@daily"
  timeout: 75600
  mem: 3Gi
  cpu: "2"
  mount: all
  emails: onfailure

- name: apply
  command: apply-edits
  image: tool-borderbot/tool-borderbot:latest
  schedule: "@hourly"
  timeout: 3300
  mem: 512Mi
  mount: all
  emails: onfailure
