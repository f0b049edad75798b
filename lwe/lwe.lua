---@meta
-- What a service of LWE can call, for editors that use the Lua language server. It is never run.
-- A call that returns nil and a message found something unavailable, which the script may work round.
-- A call beyond what the activity declares under "uses" is an error.

---The fields in the task's view. Assign to those that the activity may edit.
---@type table<string, any>
doc = {}

---@class Contract
---@field performer "document"|"device"
---@field network "none"|"office"|"trusted"|"unmetered"|"any"
---@field resources "low"|"normal"|"high"
---@field security "encrypted"|"plain"
---@field reliability "once"|"retry"

---@class Task
---@field id string The same in every run for this task: a key against doing something twice.
---@field thread string
---@field activity string
---@field holder string A mail address.
---@field item? string The file or item number in an "each".
---@field stage "before"|"after" Before or after the person's work.
---@field outcome? string What the person chose, after their work.
---@field contract? Contract Absent where the activity has neither "uses" nor "profile".

---Read-only.
---@type Task
task = {}

---The files in the task's view, by their names under files/.
files = {}

---@return string[] names Sorted.
function files.list() end

---@param name string
---@return string? bytes
---@return string? message
function files.read(name) end

---@param name string
---@param bytes string
function files.write(name, bytes) end

---@param name string
function files.remove(name) end

---@class Branch
---@field by string
---@field activity string
---@field doc table<string, any>
---@field files {list: (fun(): string[]), read: (fun(name: string): string?)}

---In a merge service: the document before the branches split. Read-only.
---@type Branch
base = {}

---In a merge service: the document as each branch left it. Read-only.
---@type Branch[]
branches = {}

merge = {}

---Merges versions of a text, with markers where they clash.
---@param base? string
---@param ... string
---@return string text
---@return boolean clean
function merge.text(base, ...) end

---Returns a copy of a read-only table, which may be changed.
---@generic T
---@param value T
---@return T
function merge.copy(value) end

---Reads the cells of an .xlsx file.
workbook = {}

---Returns the names of the sheets that are not hidden.
---@param content string
---@return string[]
function workbook.sheets(content) end

---Returns the rows that are not empty, each with its cells by column and its `number`. A formula is its text, with `=`.
---@param content string
---@param sheet string
---@return {[integer]: string|number, number: integer}[]? rows nil if there is no such sheet
---@return string? why
function workbook.rows(content, sheet) end

---@alias Kind "spreadsheet"|"wordprocessor"|"presentation"|"editor"|"pdf"|"image"|string

---The person's programs, as declared under "tools" and "converters".
tools = {}

---@param kind Kind A kind, or a MIME type.
---@return boolean usable
---@return string? message Why not, or which tool to get.
function tools.has(kind) end

---Has a file opened for the person, once the service has ended and the task's folder is there.
---@param name string
---@param kind? Kind By default, any declared tool that takes the file.
---@return true? ok
---@return string? message
function tools.open(name, kind) end

---Returns a file in another format.
---@param name string
---@param to string An ending, such as "pdf".
---@param values? table<string, string|number> For placeholders in the converter's command.
---@return string? bytes
---@return string? message
function tools.convert(name, to, values) end

---@class Response
---@field status integer
---@field headers table<string, string> By names in lower case.
---@field body string

---Requests to the hosts declared under "hosts" and "private_hosts". A body that is a table is sent as JSON.
http = {}

---@param url string
---@param headers? table<string, string>
---@return Response? response
---@return string? message
function http.get(url, headers) end

---@param url string
---@param body string|table
---@param headers? table<string, string>
---@return Response? response
---@return string? message
function http.post(url, body, headers) end

---@param request {url: string, method?: string, headers?: table<string, string>, body?: string|table}
---@return Response? response
---@return string? message
function http.request(request) end

---Makes text safe as one part of an address.
---@param text string
---@return string
function http.escape(text) end

---Statements for the databases declared under "databases". Values go in as $1, $2, ..., never as part of the text.
sql = {}

---@param database string
---@param statement string
---@param ... any
---@return table<string, any>[]? rows
---@return string? message
function sql.query(database, statement, ...) end

---Changes a database that is declared with "write". The changes last only if the service succeeds.
---@param database string
---@param statement string
---@param ... any
---@return integer? changed
---@return string? message
function sql.exec(database, statement, ...) end

---The task's holder. Where nobody is there, a question gets its default, and without one is an error.
person = {}

---Leaves a message on the task's page, or as a notice.
---@param text string
function person.say(text) end

---@param question string
---@param default? string
---@return string answer
function person.ask(question, default) end

---@param question string
---@param choices string[]
---@param default? string
---@return string choice
function person.choose(question, choices, default) end

---@param question string
---@param default? boolean
---@return boolean yes
function person.confirm(question, default) end

---@param text string
---@param done? number From 0 to 1.
function person.progress(text, done) end

letters = {}

---Sends an ordinary mail to the people of a role declared under "letters", when the task is completed.
---@param role string
---@param subject string
---@param text string
---@return true? ok
---@return string? message
function letters.send(role, subject, text) end

json = {}

---@param value any
---@return string
function json.encode(value) end

---@param text string
---@return any value
---@return string? message
function json.decode(text) end
