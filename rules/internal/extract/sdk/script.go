package sdk

import "cardscan/rules/internal/jsontree"

func scriptServers() map[string]Server {
	return map[string]Server{
		"DefaultRequestHandler": {Card: Argument{0, "agentCard"}, Extended: Argument{6, "extendedAgentCard"}, Holds: true},
		"agentCardHandler":      {Card: Argument{-1, "agentCardProvider"}},
		"A2AExpressApp":         {Card: Argument{0, "requestHandler"}},
	}
}

func script03() *SDK {
	return &SDK{Name: "js-0.3", Languages: "typescript javascript", Servers: scriptServers(), Serve: unwrapCase}
}

func script1() *SDK {
	return &SDK{Name: "js-1", Languages: "typescript javascript", IsModern: true, Servers: scriptServers(), Serve: unwrapCase}
}

// unwrapCase turns {scheme: {$case: "x", value: y}} into {x: y}.
func unwrapCase(n *jsontree.Node, _ Site) {
	for i, member := range n.Items {
		which, value := member.Get("$case"), member.Get("value")
		if (member.Key == "scheme" || member.Key == "flow") && value != nil && which.Str() != "" && which.Certainty == jsontree.Known {
			value.Key, value.KeySpan = which.Text, which.Span
			n.Items[i] = value
		}
	}
}
