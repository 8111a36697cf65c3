# A bronze, silver and gold warehouse. landing/ holds the first day's files. To go on a day,
# copy that day's files there from later/, and run the pipeline again.
workspace: ./lake
lakehouse: shop
publish: at_end

tasks:
  # Bronze keeps every row of every file.
  - sql: bronze.customer_events
    query: FROM read_csv($new_files)
    new_files: landing/customers-*.csv
    mode: append

  - sql: bronze.orders
    query: "FROM read_csv($new_files, types = {amount: 'DECIMAL(10, 2)'})"
    new_files: landing/orders-*.csv
    mode: append

  # The events are inserts, updates and deletes, and may come late or twice.
  - sql: silver.customers
    query: FROM changes('bronze.customer_events')
    mode: merge
    key: [id]
    sequence_by: changed_at
    delete_when: op = 'D'
    except: [op]

  - sql: silver.customer_history
    query: FROM changes('bronze.customer_events')
    mode: scd2
    key: [id]
    sequence_by: changed_at
    delete_when: op = 'D'
    except: [op, name]
    track: [city]

  # Bad orders go to silver.orders_quarantine, with the reason.
  - sql: silver.orders
    query: SELECT order_id, customer_id, ordered_at, amount FROM changes('bronze.orders')
    mode: merge
    key: [order_id]
    checks:
      - {not_null: [order_id, customer_id, ordered_at], name: is an order, on_failure: quarantine}
      - {not_null: [amount], name: has an amount, on_failure: quarantine}
      - references: {customer_id: silver.customer_history.id}
        name: known customer
        on_failure: quarantine

  - sql: gold.sales_by_city
    mode: overwrite
    checks:
      - not_null: [city]

  - sql: gold.customer_totals
    mode: view

  - optimize: "*"
  - vacuum: "*"
