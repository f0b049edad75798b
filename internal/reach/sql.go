package reach

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lib/pq"

	"example.org/lwe/internal/sandbox"
)

const (
	maxRows      = 100_000
	maxRowsBytes = 16 << 20

	inFailedTransaction = "25P02" // PostgreSQL's manual, appendix A
)

// ParseDatabase reads the address of a PostgreSQL database. It returns it without any password, and with its sslmode:
// verify-full unless it names another or is on this computer.
func ParseDatabase(typed string) (address, password string, err error) {
	u, err := url.Parse(strings.TrimPrefix(strings.TrimSpace(typed), "jdbc:"))
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" || u.Hostname() == "" ||
		u.User.Username() == "" || len(u.Path) < 2 {
		return "", "", errors.New("that is not the address of a PostgreSQL database; write it like postgres://USER@HOST:5432/DATABASE")
	}
	literal, _ := netip.ParseAddr(u.Hostname()) // not valid for a name
	if !literal.IsValid() && strings.ContainsAny(u.Hostname(), ":,[]") {
		return "", "", fmt.Errorf("%.80q is not one host; put an IPv6 address in square brackets", u.Hostname())
	}
	options := u.Query()
	for option := range options {
		if option != "sslmode" && option != "sslrootcert" {
			return "", "", fmt.Errorf("LWE does not know the option %.40q; the address may have sslmode and sslrootcert", option)
		}
	}
	mode := "verify-full"
	if literal.IsLoopback() || u.Hostname() == "localhost" {
		mode = "disable"
	}
	if mode = cmp.Or(options.Get("sslmode"), mode); !slices.Contains([]string{"disable", "require", "verify-ca", "verify-full"}, mode) {
		return "", "", fmt.Errorf("sslmode %.40q is not one of verify-full, verify-ca, require and disable", mode)
	}
	options.Set("sslmode", mode)
	password, _ = u.User.Password()
	u.Scheme, u.User, u.RawQuery = "postgres", url.User(u.User.Username()), options.Encode()
	u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "5432"))
	return u.String(), password, nil
}

// Database is one run's connection to a database. Its changes are one transaction, which lasts only if committed.
type Database struct {
	pool  *sql.DB
	write bool
	// changes is open from the first statement on, where the run may write.
	changes *sql.Tx
	// failure is the server's reason for giving changes up, until a statement succeeds again.
	failure   error
	allowance *Allowance
}

// Connect connects to an address from ParseDatabase. Unless plain, it must verify the server or stay on this computer.
// The person chose the address, so it may be a private one.
func (n Net) Connect(ctx context.Context, address, password string, write, plain bool, allowance *Allowance) (*Database, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	options := u.Query()
	plain = plain || strings.HasPrefix(options.Get("sslmode"), "verify-")
	options.Set("application_name", "LWE")
	options.Set("connect_timeout", fmt.Sprint(dialPatience.Seconds()))
	u.RawQuery = options.Encode()
	config, err := pq.NewConfig(u.String())
	if err != nil {
		return nil, err
	}
	config.Password, config.Hostaddr = password, netip.Addr{} // not those of PGPASSWORD and PGHOSTADDR
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, err
	}
	connector.Dialer(dialler{n, func(to netip.Addr) error {
		if !plain && zoneOf(to) != loopback {
			return refusef("the contract allows only encrypted connections, and this database is set up without sslmode=verify-full")
		}
		return nil
	}})
	d := &Database{pool: sql.OpenDB(connector), write: write, allowance: allowance}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	if err := d.pool.PingContext(ctx); err != nil {
		d.Close()
		return nil, unconnected(u.Host, err)
	}
	return d, nil
}

type dialler struct {
	net     Net
	approve func(netip.Addr) error
}

func (d dialler) DialContext(ctx context.Context, _, to string) (net.Conn, error) {
	return d.net.dial(ctx, to, d.approve)
}

func (d dialler) Dial(network, to string) (net.Conn, error) {
	return d.DialTimeout(network, to, dialPatience)
}

func (d dialler) DialTimeout(network, to string, limit time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return d.DialContext(ctx, network, to)
}

func unconnected(host string, err error) error {
	if errors.Is(err, pq.ErrSSLNotSupported) {
		return fmt.Errorf("%s offers no encryption; ask its administrator for that, or end the address with ?sslmode=disable", host)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("no PostgreSQL server answers at %s (%w); check the address, the port and the network", host, failure.Err)
	}
	return worded(err)
}

func worded(err error) error {
	if failure, ok := errors.AsType[*pq.Error](err); ok {
		return errors.New(failure.Message)
	}
	return err
}

// Close drops the changes that were not committed.
func (d *Database) Close() {
	if d.changes != nil {
		_ = d.changes.Rollback() // it has been committed, or the server drops it with the connection
	}
	_ = d.pool.Close()
}

// Spoilt returns why the run's changes can no longer be committed, or nil.
func (d *Database) Spoilt() error {
	if d.failure == nil {
		return nil
	}
	return fmt.Errorf("a statement failed, so none of its changes were kept: %w", d.failure)
}

// ErrUnconfirmed says that a commit may or may not have taken effect.
var ErrUnconfirmed = errors.New("it did not confirm the changes; look whether they are there before you try again")

// Commit makes the run's changes last.
func (d *Database) Commit() error {
	if d.changes == nil {
		return nil
	}
	err := d.changes.Commit()
	switch {
	case errors.Is(err, pq.ErrInFailedTransaction):
		return cmp.Or(d.Spoilt(), err)
	case err != nil && !errors.As(err, new(*pq.Error)):
		return fmt.Errorf("%w (%w)", ErrUnconfirmed, err)
	}
	return worded(err)
}

var (
	transactionWord = regexp.MustCompile(`(?is)^(?:[\s;]|--[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*(begin|start|commit|end|abort|rollback|prepare\s+transaction)\b(.*)`)
	toSavepoint     = regexp.MustCompile(`(?i)^\s+((work|transaction)\s+)?to\s`)
)

// CheckStatement refuses one that would begin or end a transaction, after which a failed run would keep its changes.
// It catches a habit, not an attack: a script that may write can make its changes last just by succeeding.
func CheckStatement(statement string) error {
	if parts := transactionWord.FindStringSubmatch(statement); parts != nil && !toSavepoint.MatchString(parts[2]) {
		return refusef("leave out %s: a service's statements are one transaction, which LWE commits when it has succeeded", strings.ToUpper(parts[1]))
	}
	return nil
}

// Run runs one statement. Without write, each has a read-only transaction of its own, so that no statement can lift
// that for the next.
func (d *Database) Run(ctx context.Context, q sandbox.Query) (rows sandbox.Rows, err error) {
	tx := d.changes
	if tx == nil {
		if tx, err = d.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: !d.write}); err != nil {
			return rows, worded(err)
		}
		if d.write {
			d.changes = tx
		} else {
			defer tx.Rollback() //nolint:errcheck // there is nothing to keep
		}
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	rows, err = d.run(ctx, tx, q)
	failure, byServer := errors.AsType[*pq.Error](err)
	switch {
	case err == nil:
		d.failure = nil
	case byServer && failure.Code == inFailedTransaction && d.failure != nil:
		return rows, d.Spoilt()
	case byServer && d.write:
		d.failure = worded(err)
	}
	return rows, worded(err)
}

func (d *Database) run(ctx context.Context, tx *sql.Tx, q sandbox.Query) (sandbox.Rows, error) {
	size, parameters := len(q.Statement), make([]any, len(q.Parameters))
	for i, raw := range q.Parameters {
		size += len(raw)
		// Every parameter goes as text, which the server reads as the type that it expects.
		if text := ""; string(raw) == "null" {
			parameters[i] = nil
		} else if json.Unmarshal(raw, &text) == nil {
			parameters[i] = text
		} else {
			parameters[i] = string(raw)
		}
	}
	if err := d.allowance.spend(size); err != nil {
		return sandbox.Rows{}, err
	}
	statement, err := tx.PrepareContext(ctx, q.Statement) // the server prepares no more than one statement
	if err != nil {
		return sandbox.Rows{}, err
	}
	defer statement.Close()
	if q.Change {
		result, err := statement.ExecContext(ctx, parameters...)
		if err != nil {
			return sandbox.Rows{}, err
		}
		changed, _ := result.RowsAffected() // 0 for a statement that counts no rows
		return sandbox.Rows{Changed: changed}, nil
	}
	ctx, stop := context.WithCancel(ctx)
	rows, err := statement.QueryContext(ctx, parameters...)
	if err != nil {
		stop()
		return sandbox.Rows{}, err
	}
	defer rows.Close()
	defer stop() // first, or Close would read all the rows that are over the limit
	return d.collect(rows)
}

func (d *Database) collect(rows *sql.Rows) (all sandbox.Rows, _ error) {
	columns, err := rows.ColumnTypes()
	if err != nil {
		return all, err
	}
	named := map[string]bool{}
	for _, column := range columns {
		if named[column.Name()] {
			return all, refusef("the answer has two columns named %q; give each its own name with AS", column.Name())
		}
		named[column.Name()] = true
	}
	cells, places, size := make([]any, len(columns)), make([]any, len(columns)), 0
	for i := range cells {
		places[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return all, err
		}
		row := map[string]any{}
		for i, column := range columns {
			row[column.Name()] = cellValue(cells[i], column.DatabaseTypeName())
		}
		encoded, err := json.Marshal(row)
		if err == nil {
			err = d.allowance.spend(len(encoded))
		}
		if err != nil {
			return all, err
		}
		if size += len(encoded); size > maxRowsBytes || len(all.Rows) == maxRows {
			return all, refusef("the answer has more than %d rows or %d MB; narrow the query", maxRows, maxRowsBytes>>20)
		}
		all.Rows = append(all.Rows, encoded)
	}
	return all, rows.Err()
}

// cellValue returns a cell as fields hold such a value: a number with all its digits, a date as YYYY-MM-DD.
func cellValue(cell any, kind string) any {
	switch v := cell.(type) {
	case time.Time:
		layouts := map[string]string{"DATE": time.DateOnly, "TIME": time.TimeOnly, "TIMESTAMP": "2006-01-02T15:04:05.999999"}
		return v.Format(cmp.Or(layouts[kind], time.RFC3339Nano))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Sprint(v)
		}
	case []byte:
		if kind == "BYTEA" {
			return fmt.Sprintf("%x", v)
		}
		if (kind == "NUMERIC" || strings.HasPrefix(kind, "JSON")) && json.Valid(v) {
			return json.RawMessage(bytes.Clone(v))
		}
		return string(v)
	}
	return cell
}
