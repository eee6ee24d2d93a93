# Every setting of borderbot, at its default. The program also runs without this file.
# It reads --config FILE, else $BORDERBOT_CONFIG, else config.yaml in the home folder, else in the current one.
# The environment overrides the file: gate.write is BORDERBOT_GATE__WRITE. Keep secrets there, not here.

home: # The folder for the database and the logs. Empty: your data folder, such as ~/.local/share/borderbot
database: # A URL such as mysql://host/name. Empty: ToolsDB on Toolforge, elsewhere SQLite in the home folder
keep_days: # A run deletes the logs and the records of runs older than this many days (2 or more). Empty: keep all
language: en # The language in which places are named: en, de, fr, es, it, pt, nl, pl, ru or ca
map_silent: false # Fetch shapes also for borders that no article gives a direction for, to fill them in by a better map

gate: # What may be written without review. Confidence runs from 0 to 1. A proposal with a doubt always waits for review
  write: 0.99 # A proposal with at least this confidence may be written without review
  review: 0.0 # Below this confidence, a proposal is skipped instead of waiting for review
  min_age_days: 7 # A passage or a shape must have stood for this many days. A younger passage waits for a later run
  # Conditions that the community may set. A proposal that breaks one waits for review
  max_directions: 16 # The most directions on one statement
  max_off_opposite: 180 # By how many degrees the two sides of a border may miss being exact opposites
  max_off_map: 90 # The widest angle between a direction and the map, in degrees

model:
  name: borderbot # The model that checks English: borderbot (our own), or an inference (NLI) model's name on huggingface.co or folder
  multilingual: borderbot # The one for all other languages
  precision: auto # float32, bfloat16, or auto: bfloat16 on a CPU that has instructions for it

wikis:
  contact: "" # How Wikimedia can reach you: an email address, the URL of your user page, or User:NAME. A live run needs it
  wikibase: https://www.wikidata.org/w/api.php # The API of the wiki that is edited
  # The Wikipedias to read: a list such as [en, fr, ca], or a table of addresses such as {enwiki: http://HOST/w/api.php}.
  # Empty: en, de, fr, es, it, pt, nl, pl, ru and ca if wikibase is the real Wikidata, and none if it is another wiki
  wikipedias:
  commons: https://commons.wikimedia.org/w/api.php # The wiki that holds the shapes
  sparql: https://query.wikidata.org/sparql # The query service; empty for none
  rdf_root: http://www.wikidata.org/ # What precedes entity/Q1 and prop/P1 in the query service's IRIs
  timeout: 70 # Seconds to wait for a reply
  attempts: 5 # How many times a request that only reads is tried
  retry_wait: 5 # Seconds before the second attempt; the wait doubles from there
  longest_wait: 600 # If a service asks for a pause of more than this many seconds, the run ends instead of waiting
  read_maxlag: 30 # Reads wait while the wiki lags by more seconds than this
  reads_per_minute: 180 # The most requests a minute. Wikimedia allows 200 to a client that is not logged in, and more from Toolforge
  pause_after_slow: 5 # Seconds to wait after a request that took over a second, as the Robot policy asks
  query_rows: 20000 # A query that has more results than this is split into smaller ones
  country_classes: [Q6256, Q3624078] # A run without a scope reads the instances of these: country, sovereign state
  former_classes: [Q3024240] # It leaves out the instances of these: historical country

editing:
  per_minute: 10 # The most edits a minute, counted over all jobs that share the database
  max_edits: 50 # The most edits that one command makes
  bot_flag: false # Whether the account has the bot flag. If so, no edit is made without it
  trial_edits: 250 # While bot_flag is off: how many edits that no person reviewed each task may make, over all runs
  history_bytes: 20971520 # How much of an item's old revisions is read before an edit. If that is not enough, a person decides
  maxlag: 5 # Edits wait while the wiki's servers lag by more than this many seconds
  patience: 300 # Seconds to wait for a wiki that is busy or read-only. Then the command ends, and the next one makes the edits
  stop_page: User:{account}/stop # Any text on this wiki page stops the bot
  exclusion_page: User:{account}/exclusions # The items named on this wiki page are left alone
  max_reverts: 5 # The bot stops once it has found this many of its edits reverted within revert_hours
  revert_hours: 24 # For how many hours a revert counts towards max_reverts
  watched_edits: 1000 # Before it edits, the bot checks this many of its latest edits for reverts
  max_error_rate: 0.02 # A task's unreviewed edits stop while a larger share of its last 200 spot checks is wrong
  overdue_hours: 48 # With bot_flag, `watch` asks for a person once a run, an apply or a backup is this long overdue
  lease: 60 # If a job shows no sign of life for this many seconds, another may take over the item that it was editing
  constraints: # The ids with which the wiki states property constraints. Change them only for another Wikibase
    constraint: P2302 # property constraint
    exception: P2303 # exception to constraint
    listed_item: P2305 # item of property constraint
    listed_property: P2306 # property
    status: P2316 # constraint status
    listed_class: P2308 # class
    relation: P2309 # relation
    listed_scope: P5314 # property scope
    constraint_scope: P4680 # constraint scope
    suggestion: Q62026391 # The status of a constraint that only suggests
    allowed_qualifiers: Q21510851 # allowed qualifiers constraint
    required_qualifier: Q21510856 # required qualifier constraint
    one_of: Q21510859 # one-of constraint
    none_of: Q52558054 # none-of constraint
    single_value: Q19474404 # single-value constraint
    conflicts_with: Q21502838 # conflicts-with constraint
    value_type: Q21510865 # value-type constraint
    as_instance: Q21503252 # A relation: instance of
    as_subclass: Q21514624 # A relation: subclass of
    as_instance_or_subclass: Q30208840 # A relation: instance or subclass of
    scope: Q53869507 # property scope constraint
    as_main_value: Q54828448 # A scope: as main value
    as_qualifier: Q54828449 # A scope: as qualifier
    as_reference: Q54828450 # A scope: as reference
    checked_on_main_value: Q46466787 # A constraint scope: constraint checked on main value
    checked_on_qualifiers: Q46466783 # A constraint scope: constraint checked on qualifiers
    checked_on_references: Q46466805 # A constraint scope: constraint checked on references
    checked_on_items: Q29934200 # A constraint scope: Wikibase item

review:
  name: the operator # Your wiki account. Edit summaries name it as the reviewer of what you decide on your own machine
  groups: [autoconfirmed] # On a public review page, an account in any of these user groups may decide
  url: # The address of the public review page. Register it, followed by /oauth/callback, as the OAuth client's callback
  client_id: "" # The id of an OAuth 2 client with the grant "user identity verification only"
  client_secret: # That client's secret
  secret_key: # Signs the session cookie: at least 32 random characters
  oauth: # The address of the rest.php where reviewers log in. Empty: that of the wiki that is edited

map: # The task that takes a direction from the neighbour's statement, the shapes or the coordinates where no article gives one
  always_review: true # It needs a bot approval of its own, so a person decides on every proposal

neighbours: # The task that adds missing border statements (P47). A class stands for its subclasses too
  always_review: true # It needs a bot approval of its own, so a person decides on every proposal. If off, two sources must agree
  # Copied from the neighbour's statement, as are start and end time: coordinate location, statement is subject of, criterion
  # used, nature of statement. With any other qualifier, a person decides
  copied_qualifiers: [P625, P805, P1013, P5102]
  levels: # Two places of different classes are neighbours only on the same level
    country: [Q6256, Q3624078] # country, sovereign state
    region: [Q10864048] # first-level administrative division
    district: [Q13220204, Q13221722] # second-level and third-level administrative division
    municipality: [Q15284] # municipality
    settlement: [Q486972, Q515, Q3957, Q532, Q5084] # human settlement, city, town, village, hamlet
  # Administrative, political and human-geographic territorial entities, which may be on any level
  unit_classes: [Q56061, Q15916867, Q1048835, Q15642541]
  # No place of today: historical country, former unit, municipality and settlement, abandoned village, ghost town
  former_classes: [Q3024240, Q19953632, Q19730508, Q22674925, Q350895, Q74047]
  # No neighbour: waters (two lines); mountains, valleys, deserts, forests, parks and continents; roads, railways and wiki pages
  feature_classes: [Q15324, Q9430, Q165, Q1973404, Q1322134, Q39594, Q37901, Q23397, Q131681,
    Q355304, Q4022, Q12284,
    Q8502, Q46831, Q54050, Q39816, Q8514, Q4421, Q473972, Q46169, Q5107,
    Q83620, Q34442, Q79007, Q728937, Q4167410, Q13406463]

part_of: # The task that finds the parent (P131) of German places. The classes must be listed in full: subclasses do not count
  always_review: true # P131 needs a bot approval of its own, so a person decides on every proposal
  sentences: 3 # How many of an article's first sentences are read
  country: Q183 # The country whose places are looked for
  # Ortsteil, Ortschaft, human settlement, village, hamlet, neighbourhood, quarter
  suburb_classes: [Q253019, Q11183787, Q486972, Q532, Q5084, Q123705, Q2983893]
  # Municipality in Germany, with town privileges, without them
  municipality_classes: [Q262166, Q42744322, Q116457956]
  # Municipalities that lie in no county: kreisfreie Stadt, and its classes by state
  independent_city_classes: [Q22865, Q2327515, Q85631896, Q61793478, Q85635638, Q61980648, Q85635929, Q85635301,
    Q85635630, Q85632032, Q61708099, Q61708053, Q61856863, Q61747322]
  # District of Germany, Kommunalverband besonderer Art, and the districts by state
  county_classes: [Q106658, Q1780389, Q20738676, Q85482556, Q61793460, Q61980413, Q85332736, Q85483234, Q20738811,
    Q85493040, Q61818979, Q61708063, Q17302772, Q61856889, Q20738945]
  # Abandoned village, ghost town, former settlement
  abandoned_classes: [Q350895, Q74047, Q22674925]

limits: # In bytes. Anything larger is skipped and named in the log, and the run goes on
  page: 4194304 # The text of an article
  entity: 16777216 # The JSON of an item
  shape: 16777216 # The JSON of a shape
  line: 33554432 # A line of a dump or a snapshot
  boundaries: 536870912 # All the files of --boundaries together, unpacked. Past this one, the command is refused

ids: # Change these to run on test.wikidata.org or another Wikibase. `borderbot doctor` checks them
  shares_border: P47 # shares border with
  direction: P654 # direction relative to location
  plain_direction: P560 # direction. A border that has it counts as done
  applies_to_part: P518 # applies to part
  located_in: P131 # located in the administrative territorial entity
  instance_of: P31 # instance of
  subclass_of: P279 # subclass of
  country: P17 # country
  continent: P30 # continent
  start_time: P580 # start time
  end_time: P582 # end time
  dissolved: P576 # dissolved, abolished or demolished date
  coordinates: P625 # coordinate location
  shape: P3896 # geoshape
  area: P2046 # area
  official_language: P37 # official language
  language_code: P424 # Wikimedia language code
  geonames: P1566 # GeoNames ID
  imported_from: P143 # imported from Wikimedia project
  import_url: P4656 # Wikimedia import URL
  retrieved: P813 # retrieved
  inferred_from: P3452 # inferred from
  stated_in: P248 # stated in
  heuristic: P887 # based on heuristic
  from_coordinates: Q96623327 # The heuristic that a direction between two places' coordinates cites: inferred from coordinate location
  from_shapes: Q96623327 # The one for a direction between the middles of two shapes, for which Wikidata has no item of its own
  points: # The item of each compass point. A point that is not listed cannot be written; `borderbot doctor` looks those up
    north: Q659
    northeast: Q6497686
    east: Q684
    southeast: Q6452640
    south-southeast: Q12258965
    south: Q667
    south-southwest: Q12258966
    southwest: Q2381698
    west: Q679
    northwest: Q5491373
  wikipedias: # The item of each Wikipedia, for references
    enwiki: Q328
    dewiki: Q48183
    frwiki: Q8447
    eswiki: Q8449
    itwiki: Q11920
    ptwiki: Q11921
    nlwiki: Q10000
    plwiki: Q1551807
    ruwiki: Q206855
    cawiki: Q199693
    jawiki: Q177837
