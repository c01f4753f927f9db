package replica

// laneSet has a bit for each lane, in blocks of 64.
type laneSet []uint64

func (s laneSet) has(lane int) bool { return s[lane/64]>>(lane%64)&1 != 0 }

// Differing returns a bit for each lane, in a block of 64, in which three rows are not all
// equal. Most lanes never change, so it compares them four at a time.
func Differing(a, b, c []uint32, block int) (lanes uint64) {
	a = a[block*64 : min(len(a), block*64+64)]
	b = b[block*64:][:len(a)]
	c = c[block*64:][:len(a)]
	i := 0
	for ; i+4 <= len(a); i += 4 {
		x, y, z := (*[4]uint32)(a[i:]), (*[4]uint32)(b[i:]), (*[4]uint32)(c[i:])
		low := (pair(x[0], x[1]) ^ pair(y[0], y[1])) | (pair(x[0], x[1]) ^ pair(z[0], z[1]))
		high := (pair(x[2], x[3]) ^ pair(y[2], y[3])) | (pair(x[2], x[3]) ^ pair(z[2], z[3]))
		if low|high != 0 {
			lanes |= (anySet(uint32(low)) | anySet(uint32(low>>32))<<1 | anySet(uint32(high))<<2 | anySet(uint32(high>>32))<<3) << (i & 63)
		}
	}
	for ; i < len(a); i++ {
		lanes |= anySet((a[i]^b[i])|(a[i]^c[i])) << (i & 63)
	}
	return lanes
}

// pair compiles to one load.
func pair(low, high uint32) uint64 { return uint64(low) | uint64(high)<<32 }

// anySet returns 1 unless v is zero, without a branch.
func anySet(v uint32) uint64 { return -uint64(v) >> 63 }
