"""`pytest --guard-wire`: prove, with a project's own tests, that each Reason reaches the client.

plan        which sites there are, from a scan in another process
imports     gives each file with sites its probes, and each framework its watchers, as it is imported
probes      tell the exchange which sites run
frameworks  tell the exchange which errors are handled, and what the response is
exchange    the record of one request
evidence    what an exchange shows; `contents` looks in bodies and errors for it
judging     evidence -> observations, with the help of `refusals` and `origins`
summary     observations -> the lines at the end of the run
run         the pytest hooks that join these
"""
