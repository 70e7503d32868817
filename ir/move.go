package ir

// A Move is an involutive Metropolis-Hastings proposal: it draws auxiliary
// values, and maps them and the state to new ones. Its expressions read the old state.
type Move struct {
	Name  string
	Pos   Pos
	Aux   []*Input
	Scale *Input // a step size that warm-up tunes, if the move asks for one
	Body  *Block
}

// A Block is the body of a move, or one branch in it.
type Block struct {
	Steps  []*Step
	Writes []*Write
}

// A Step draws an auxiliary value or, if it has a Test, takes one of two branches.
type Step struct {
	Text       string
	Aux        int
	Draw, LogQ *Node

	Test       *Node
	Then, Else *Block
}

// An Edit is a kind of Write. Package jump defines each.
type Edit string

// The kinds of write.
const (
	SetAux  Edit = "SetAux"
	Assign  Edit = "Assign"
	Insert  Edit = "Insert"
	Delete  Edit = "Delete"
	Replace Edit = "Replace"
)

// A Write changes an auxiliary value or a parameter.
type Write struct {
	Text            string
	Edit            Edit
	Target          int   // in Move.Aux for SetAux, else in Model.Params
	Position, Value *Node // nil where the edit has none
}

// Blocks lists the move's blocks, each before those inside it.
func (m *Move) Blocks() []*Block {
	blocks := []*Block{m.Body}
	for i := 0; i < len(blocks); i++ {
		if blocks[i] == nil {
			continue
		}
		for _, step := range blocks[i].Steps {
			if step != nil && step.Test != nil {
				blocks = append(blocks, step.Then, step.Else)
			}
		}
	}
	return blocks
}

// nodeFields points to each field that holds an expression, as Model.nodeFields does.
func (m *Move) nodeFields() (required, optional []**Node) {
	for _, block := range m.Blocks() {
		for _, step := range block.Steps {
			if step.Test != nil {
				required = append(required, &step.Test)
			} else {
				required = append(required, &step.Draw, &step.LogQ)
			}
		}
		for _, w := range block.Writes {
			optional = append(optional, &w.Position, &w.Value)
		}
	}
	return required, optional
}
