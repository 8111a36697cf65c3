# Two pipelines run as one, in the parent's lakehouse. Each keeps its own task folder.
workspace: ./lake
lakehouse: warehouse
tasks:
  - pipeline: load/load.yaml
  - pipeline: report/report.yaml
    params: {reorder_below: 10}
