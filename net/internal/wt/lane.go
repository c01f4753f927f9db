//go:build !js

package wt

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"

	"github.com/quic-go/quic-go"

	"github.com/surefoot-go/surefoot/net/internal/lane"
	"github.com/surefoot-go/surefoot/net/internal/session"
)

// A native client asks for a lane by giving its version in laneHeader. A server
// that has that version answers with the lane's id in the same header.
const (
	laneHeader  = "Surefoot-Lane"
	laneVersion = "1"
	laneLabel   = "EXPORTER-surefoot-lane-" + laneVersion
)

func laneSecret(conn *quic.Conn) ([]byte, error) {
	state := conn.ConnectionState().TLS
	return state.ExportKeyingMaterial(laneLabel, nil, lane.SecretSize)
}

// grantLane answers a request for a lane. It returns nil if the client is to go without.
func (s *Server) grantLane(conn *quic.Conn, w http.ResponseWriter, r *http.Request) session.Lane {
	if r.Header.Get(laneHeader) != laneVersion {
		return nil
	}
	secret, err := laneSecret(conn)
	var granted *lane.Lane
	if err == nil {
		granted, err = s.socket.Accept(secret)
	}
	if err != nil {
		s.hub.Log.Warn("a client gets no datagram lane", "error", err)
		return nil
	}
	w.Header().Set(laneHeader, strconv.FormatUint(uint64(granted.ID()), 10))
	return granted
}

// countUntilEnd keeps a client's lane, or its lack of one, known to the socket for as long as its connection lasts.
func (s *Server) countUntilEnd(conn *quic.Conn, granted session.Lane) {
	if granted != nil {
		context.AfterFunc(conn.Context(), granted.Close)
		return
	}
	s.socket.CountLaneless(1)
	context.AfterFunc(conn.Context(), func() { s.socket.CountLaneless(-1) })
}

// joinLane returns nil if the server has granted none.
func joinLane(conn *quic.Conn, socket *lane.Socket, response *http.Response) (session.Lane, error) {
	granted := response.Header.Get(laneHeader)
	if granted == "" {
		return nil, nil
	}
	id, err := strconv.ParseUint(granted, 10, 32)
	if err != nil {
		return nil, fmt.Errorf("%w: the lane's id is %.20q", session.ErrMalformed, granted)
	}
	secret, err := laneSecret(conn)
	if err != nil {
		return nil, fmt.Errorf("deriving the lane's keys: %w", err)
	}
	return socket.Join(uint32(id), secret, conn.RemoteAddr().(*net.UDPAddr).AddrPort())
}
