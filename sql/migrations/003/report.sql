-- Whether a query's parameter picks a name. It is that name, a JSON list with it, or % for any.
CREATE MACRO private.is_among(name, wanted) AS
    wanted IN ('%', name) OR coalesce(list_contains(json_extract_string(TRY_CAST(wanted AS JSON), '$[*]'), name), false);
