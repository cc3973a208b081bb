package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/syntax"
)

func (l lowering) block(statements []ast.Stmt, span ir.Span) *ir.Node {
	return syntax.Block(span, statements, l.statements)
}

func (l lowering) statements(statement ast.Stmt) []*ir.Node {
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
		return nil
	case *ast.DeclStmt:
		return l.declaration(s.Decl, false)
	case *ast.LabeledStmt:
		labelled := l.block([]ast.Stmt{s.Stmt}, l.span(s))
		return ir.Label(s.Label.Name, labelled).Kids
	case *ast.AssignStmt:
		return l.assignments(s)
	}
	return []*ir.Node{l.statement(statement, l.span(statement))}
}

func (l lowering) assignments(s *ast.AssignStmt) []*ir.Node {
	span := l.span(s)
	targets, values := l.exprs(s.Lhs), l.exprs(s.Rhs)
	assign := func(target, value *ir.Node) *ir.Node {
		return &ir.Node{Op: ir.Assign, Declares: s.Tok == token.DEFINE, Span: span, Kids: []*ir.Node{target, value}}
	}
	_, isAssertion := s.Rhs[0].(*ast.TypeAssertExpr)
	isLookup := values[0].Op == ir.Index || values[0].Op == ir.Call && values[0].Kids[0].LastName() == "LookupEnv"
	switch {
	case s.Tok != token.ASSIGN && s.Tok != token.DEFINE:
		return []*ir.Node{ir.Update(strings.TrimSuffix(s.Tok.String(), "="), span, targets[0], values[0])}
	case len(targets) == 1:
		return []*ir.Node{assign(targets[0], values[0])}
	case len(values) > 1:
		return []*ir.Node{assign(ir.Make(ir.List, span, targets...), ir.Make(ir.Results, span, values...))}
	case isAssertion:
		isOfType := ir.Named(ir.Other, l.span(s.Rhs[0].(*ast.TypeAssertExpr).Type).Text(), span, ir.Again(targets[0]))
		return []*ir.Node{assign(targets[0], values[0]), assign(targets[1], isOfType)}
	case isLookup:
		return []*ir.Node{assign(targets[0], values[0]),
			assign(targets[1], ir.Named(ir.Operator, "exists", span, ir.Again(targets[0])))}
	}
	return []*ir.Node{assign(ir.Make(ir.Results, span, targets...), values[0])}
}

func (l lowering) statement(statement ast.Stmt, span ir.Span) *ir.Node {
	after := func(first ast.Stmt, rest ...*ir.Node) *ir.Node {
		return ir.Make(ir.Block, span, append(l.statements(first), rest...)...)
	}
	switch s := statement.(type) {
	case *ast.ExprStmt:
		return l.expr(s.X)
	case *ast.GoStmt:
		return l.expr(s.Call)
	case *ast.DeferStmt:
		return ir.When(ir.Named(ir.Other, "defer", span), ir.Make(ir.Block, span, l.expr(s.Call)))
	case *ast.BlockStmt:
		return l.block(s.List, span)
	case *ast.IncDecStmt:
		return ir.Update(s.Tok.String()[:1], span, l.expr(s.X), ir.Named(ir.Number, "1", span))
	case *ast.SendStmt:
		return ir.Invoke(span, ir.Named(ir.Attr, "add", span, l.expr(s.Chan)), l.expr(s.Value))
	case *ast.BranchStmt:
		return l.branch(s, span)
	case *ast.ReturnStmt:
		return l.returned(s, span)
	case *ast.IfStmt:
		return after(s.Init, ir.Make(ir.If, span, l.expr(s.Cond), l.block(s.Body.List, span), after(s.Else)))
	case *ast.ForStmt:
		condition := ir.Named(ir.Bool, "true", span)
		if s.Cond != nil {
			condition = l.expr(s.Cond)
		}
		return after(s.Init, ir.Make(ir.While, span, condition, after(s.Post), l.block(s.Body.List, span)))
	case *ast.RangeStmt:
		loop := ir.Make(ir.Loop, span, ir.Make(ir.List, span, l.expr(s.Key), l.expr(s.Value)),
			ir.InvokePrimitive("items", l.span(s.X), l.expr(s.X)), l.block(s.Body.List, span))
		loop.Declares = s.Tok == token.DEFINE
		return loop
	case *ast.SwitchStmt:
		subject := ir.Named(ir.Bool, "true", span)
		if s.Tag != nil {
			subject = l.expr(s.Tag)
		}
		return after(s.Init, ir.SwitchOn(span, subject, l.cases(s.Body)))
	case *ast.TypeSwitchStmt:
		subject := ir.Named(ir.Other, "type", span, l.statements(s.Assign)...)
		return after(s.Init, ir.SwitchOn(span, subject, l.cases(s.Body)))
	case *ast.SelectStmt:
		return ir.Make(ir.Switch, span, l.cases(s.Body)...)
	}
	return ir.Named(ir.Other, "error", span)
}

func (l lowering) branch(s *ast.BranchStmt, span ir.Span) *ir.Node {
	label := ""
	if s.Label != nil {
		label = s.Label.Name
	}
	switch s.Tok {
	case token.BREAK:
		return ir.Named(ir.Break, label, span)
	case token.CONTINUE:
		return ir.Named(ir.Continue, label, span)
	case token.GOTO: // what follows may be skipped
		return ir.When(ir.Named(ir.Other, span.Text(), span), ir.Make(ir.Return, span, ir.Named(ir.Other, label, span)))
	}
	return ir.Make(ir.Block, span)
}

func (l lowering) cases(body *ast.BlockStmt) []*ir.Node {
	var cases []*ir.Node
	for _, clause := range body.List {
		span := l.span(clause)
		var condition *ir.Node
		var statements []ast.Stmt
		switch c := clause.(type) {
		case *ast.CaseClause:
			condition, statements = ir.MatchesAny(span, l.exprs(c.List)), c.Body
		case *ast.CommClause:
			condition, statements = ir.Named(ir.Other, "ready", span), append([]ast.Stmt{c.Comm}, c.Body...)
		default:
			continue
		}
		block := l.block(statements, span)
		if len(block.Kids) == 0 || block.Last().Span.Text() != "fallthrough" {
			block.Kids = append(block.Kids, ir.Make(ir.Break, span))
		}
		cases = append(cases, ir.Make(ir.Case, span, condition, block))
	}
	return cases
}

// returned lowers a return. One that gives only an error is a throw.
func (l lowering) returned(s *ast.ReturnStmt, span ir.Span) *ir.Node {
	results := l.exprs(s.Results)
	if len(results) == 0 {
		results = syntax.Each(l.results, func(name *ast.Ident) *ir.Node { return ir.Named(ir.Name, name.Name, span) })
	}
	if len(results) == 0 {
		return ir.Make(ir.Return, span, ir.Make(ir.Undefined, span))
	}
	first, last := results[0], results[len(results)-1]
	isError := last.Name == "err" || last.Op == ir.Call && ir.HasAnyPrefix(last.Span.Text(), "fmt.Errorf", "errors.")
	isZero := first.Op == ir.Null || first.Op == ir.New && len(first.Kids) == 1 || first.Span.Text() == `""`
	switch {
	case isError && len(s.Results) > 0 && (isZero || len(results) == 1 && last.Op == ir.Call):
		return ir.Make(ir.Throw, span, last)
	case len(results) == 1:
		return ir.Make(ir.Return, span, first)
	}
	return ir.Make(ir.Return, span, ir.Make(ir.Results, span, results...))
}
