# A contact export, with repeats and mistakes, becomes one valid row for each contact.
# Invalid rows are kept in a table of their own, with the reason.
workspace: ./lake
lakehouse: crm
tasks:
  - sql: contacts_checked
    mode: overwrite
    checks:
      # So many invalid rows mean that the export's format has changed.
      - sql: >-
          SELECT problem, count(*) AS contacts FROM $result WHERE problem IS NOT NULL
          GROUP BY problem HAVING count(*) > (SELECT count(*) / 4 FROM $result)
  - sql: contacts_rejected
    mode: overwrite
  - sql: contacts
    mode: overwrite
    checks:
      - not_null: [contact_id, email]
      - unique: [contact_id]
      - min_rows: 1
