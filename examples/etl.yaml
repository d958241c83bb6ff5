# Totals the orders of three regions at the same time, and ranks the regions. It needs only bash and awk.
dag_id: etl
description: Fan out, pass results on as XComs, and fan in.
tags: [example]
params:
  orders: 30   # a run's conf overrides it: {"conf": {"orders": 50}}
default_args:
  retries: 1
  retry_delay: 5s

tasks:
  # A task's last line of output is its result. Here it is the orders, as region:amount separated by spaces.
  - task_id: extract
    operator: bash
    bash_command: |
      seq {{ params.orders | int }} | awk '
        BEGIN { split("americas asia europe", regions) }
        { printf "%s:%d ", regions[$1 % 3 + 1], $1 * 37 % 200 + 5 }
        END { print "" }'

  - &total
    task_id: total_americas
    operator: bash
    upstream: [extract]
    params: {region: americas}
    bash_command: |
      echo {{ ti.xcom_pull(task_ids='extract') | quote }} | tr ' ' '\n' |
        awk -F: -v region="{{ params.region }}" '$1 == region { sum += $2 } END { print sum + 0 }'
  - {<<: *total, task_id: total_asia, params: {region: asia}}
  - {<<: *total, task_id: total_europe, params: {region: europe}}

  - task_id: report
    operator: bash
    upstream: [total_americas, total_asia, total_europe]
    bash_command: |
      sort -k2,2nr <<'TOTALS' | awk '{ print NR ". " $0; sum += $2 } NR == 1 { best = $1 } END { print "total " sum ", led by " best }'
      americas {{ ti.xcom_pull(task_ids='total_americas') | int }}
      asia {{ ti.xcom_pull(task_ids='total_asia') | int }}
      europe {{ ti.xcom_pull(task_ids='total_europe') | int }}
      TOTALS
