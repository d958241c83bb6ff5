# Scrapes Baram and loads its alerts. List every replica as a target of its own.
global:
  scrape_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: baram
    authorization:
      # A token with the role Viewer and no dags.
      credentials_file: baram-token
    static_configs:
      - targets: ["localhost:8080"]
