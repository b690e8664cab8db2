package colorspace

// Matrix is a 3x3 matrix, stored by rows.
type Matrix [3][3]float64

// Identity is the identity matrix.
var Identity = diagonal([3]float64{1, 1, 1})

func diagonal(d [3]float64) Matrix { return Matrix{{d[0], 0, 0}, {0, d[1], 0}, {0, 0, d[2]}} }

// Apply multiplies a column vector by the matrix.
func (m Matrix) Apply(v [3]float64) (product [3]float64) {
	for i, row := range m {
		product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return product
}

// Times returns the matrix that applies other first, and then m.
func (m Matrix) Times(other Matrix) (product Matrix) {
	columns := other.transposed()
	for i, row := range m {
		product[i] = columns.Apply(row)
	}
	return product
}

func (m Matrix) transposed() (t Matrix) {
	for i := range 3 {
		t[i] = [3]float64{m[0][i], m[1][i], m[2][i]}
	}
	return t
}

func (m Matrix) cofactor(row, column int) float64 {
	r1 := (row + 1) % 3
	r2 := (row + 2) % 3
	c1 := (column + 1) % 3
	c2 := (column + 2) % 3
	return m[r1][c1]*m[r2][c2] - m[r1][c2]*m[r2][c1]
}

func (m Matrix) determinant() float64 {
	return m[0][0]*m.cofactor(0, 0) + m[0][1]*m.cofactor(0, 1) + m[0][2]*m.cofactor(0, 2)
}

// Inverse returns the inverse matrix. For a singular matrix, its entries are not finite.
func (m Matrix) Inverse() (inverse Matrix) {
	determinant := m.determinant()
	for row := range 3 {
		for column := range 3 {
			inverse[column][row] = m.cofactor(row, column) / determinant
		}
	}
	return inverse
}
