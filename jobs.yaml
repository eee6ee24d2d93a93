# For `toolforge jobs load`. The commands are entries of the Procfile; those that read a wiki end by themselves before the timeout.
# Replace borderbot in the image name with the name of your tool.
# Nothing here edits a wiki. The job that does is in toolforge/writing-job.yaml.

- name: read
  command: read-borders
  image: tool-borderbot/tool-borderbot:latest
  schedule: "@daily"
  timeout: 75600
  mem: 2Gi
  cpu: "2"
  mount: all
  emails: onfailure

- name: watch
  command: watch-edits
  image: tool-borderbot/tool-borderbot:latest
  schedule: "@daily"
  timeout: 14400
  mem: 320Mi
  mount: all
  emails: onfailure

- name: backup
  command: back-up
  image: tool-borderbot/tool-borderbot:latest
  schedule: "@daily"
  timeout: 14400
  mem: 192Mi
  mount: all
  emails: onfailure
