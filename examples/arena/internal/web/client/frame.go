package client

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
)

// Frame is all that the page draws. Its records hold only float32s, with 0 or 1
// for a flag, so that it crosses to JavaScript in one copy.
type Frame struct {
	View    View
	Figures []Figure
	Bodies  []Body
	Pickups []Pickup
	Timers  []Timer
	Tries   []Try
}

// View is the camera, the HUD and the lab's counters.
type View struct {
	Eye                   mgl32.Vec3
	Yaw, Pitch, Submerged float32

	// Impact is where a shot would end. It is under the crosshair unless Blocked.
	Impact            mgl32.Vec3
	OnTarget, Blocked float32
	// Stamina and the cooldowns are the shares left.
	Stamina, Drained, Cooldown, DashCooldown, Weapon float32

	// RoundTrip is in milliseconds.
	RoundTrip float32
	// These count since the last Frame. Travel is how far the character was drawn
	// moving the way that it is going, and is negative where it was pulled back.
	Seconds, Frames, Moves, BytesIn, BytesOut, Travel float32
}

// Figure is a character, or the server's ghost of the player's own.
type Figure struct {
	Position, Velocity              mgl32.Vec3
	Yaw, ViewYaw, ViewPitch, Height float32
	ID, Own, Ghost, InSight, Health float32
	Heavy, Sliding                  float32

	Airborne, Climbing, Swimming, WaterLine float32
	Crouching, Prone, Sprinting, Turning    float32
	Snared, Rooted, Stunned, Boosted, Muddy float32
	Feared                                  float32
}

// Body is the pose of a moving body.
type Body struct {
	Position mgl32.Vec3
	// Shape is its index in game.Map.Bodies.
	Yaw, Shape float32
}

// Pickup is a place where a boost appears.
type Pickup struct {
	Position mgl32.Vec3
	Ready    float32
}

// Timer is the time left of a Buff, in seconds and as a share of the whole.
// Left is zero for one that has no end in sight, such as mud.
type Timer struct {
	Left, Share float32
}

// Try is how long the player has done one thing that the lab suggests, and what that cost.
type Try struct {
	Seconds, Corrections float32
	// Times is for what is counted and not timed.
	Times float32
	// Unlagged says that it was last done with too little latency to count.
	Unlagged float32
}

// AppendTo packs the frame: for each field, a count and then that many records.
func (f *Frame) AppendTo(packed []byte) []byte {
	packed = appendRecords(packed, unsafe.Slice(&f.View, 1))
	packed = appendRecords(packed, f.Figures)
	packed = appendRecords(packed, f.Bodies)
	packed = appendRecords(packed, f.Pickups)
	packed = appendRecords(packed, f.Timers)
	return appendRecords(packed, f.Tries)
}

func appendRecords[T any](packed []byte, records []T) []byte {
	count := [...]float32{float32(len(records))}
	return append(append(packed, bytesOf(count[:])...), bytesOf(records)...)
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(*new(T)))
}

// member describes a part of a packed frame to the page.
type member struct {
	Name   string   `json:"name"`
	Vector bool     `json:"vector,omitempty"`
	Fields []member `json:"fields,omitempty"`
}

// describe lists a struct's fields, so that a new one reaches JavaScript with no more work.
func describe(t reflect.Type) (members []member) {
	for field := range t.Fields() {
		m := member{Name: strings.ToLower(field.Name[:1]) + field.Name[1:], Vector: field.Type == reflect.TypeFor[mgl32.Vec3]()}
		if field.Name == "ID" {
			m.Name = "id"
		}
		switch field.Type.Kind() {
		case reflect.Slice:
			m.Fields = describe(field.Type.Elem())
		case reflect.Struct:
			m.Fields = describe(field.Type)
		}
		members = append(members, m)
	}
	return members
}
